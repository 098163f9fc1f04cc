import type { Call, CallResult } from './utterance';

/** Calls that wait for a result. Ids are often reused or absent, so one result settles one call and no more. */
export class Unanswered<Item> {
  /** One list for each model reply, the latest last. */
  private readonly replies: { call: Call; item: Item }[][] = [];

  add(waiting: { call: Call; item: Item }[]): void {
    if (waiting.length > 0) this.replies.push(waiting);
    if (this.replies.length > LOOK_BACK) this.replies.shift();
  }

  /** Removes the first call that fits from the latest reply that has one. */
  take(fits: (call: Call) => boolean): Item | undefined {
    for (let index = this.replies.length - 1; index >= 0; index--) {
      const waiting = this.replies[index] ?? [];
      const position = waiting.findIndex(({ call }) => fits(call));
      if (position === -1) continue;
      if (waiting.length === 1) this.replies.splice(index, 1);
      return waiting.splice(position, 1)[0]?.item;
    }
    return undefined;
  }

  answeredBy({ id, name }: CallResult): Item | undefined {
    const named = (call: Call) => name === undefined || call.name === name;
    if (id === undefined) return this.take(named);
    return (
      this.take((call) => call.id === id && named(call)) ??
      this.take((call) => call.id === id || (call.id === undefined && named(call)))
    );
  }
}

/** Replies with calls still open that are searched. The bound keeps a trace with no results from taking square time. */
const LOOK_BACK = 256;
