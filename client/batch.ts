import type * as vscode from 'vscode';
import { guarded } from './faults';

/**
 * Gathers items and handles them together, `delayMs` after the first, so a steady stream cannot put it off.
 * What arrives while `handle` is at work waits for it to finish.
 */
export class Batch<Item = void> implements vscode.Disposable {
  private readonly items = new Set<Item>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly delayMs: number,
    private readonly handle: (items: Item[]) => unknown,
  ) {}

  add(item: Item): void {
    this.items.add(item);
    this.schedule();
  }

  /** What is waiting, which then is the caller's to handle. */
  take(): Item[] {
    const items = [...this.items];
    this.items.clear();
    return items;
  }

  dispose(): void {
    this.items.clear();
    clearTimeout(this.timer);
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => void this.flush(), this.delayMs);
  }

  private async flush(): Promise<void> {
    if (this.items.size > 0) await guarded(() => this.handle(this.take()));
    this.timer = undefined;
    if (this.items.size > 0) this.schedule();
  }
}
