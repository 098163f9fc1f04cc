import type { PageMessage } from '../protocol/messages';

/** Whatever the page runs inside. */
export interface Host {
  /** False in a report, where nothing can be run or edited. */
  takesIntents: boolean;
  send(message: PageMessage): void;
  listen(receive: (message: unknown) => void): void;
  /** Keeps the page's state across a reload. `depth` is the number of pages on the way back. */
  remember(state: unknown, depth: number): void;
  recall(): unknown;
}
