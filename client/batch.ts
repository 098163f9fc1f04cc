import type * as vscode from 'vscode';
import { guarded } from './faults';

/** Gathers items and handles them together, `delayMs` after the first, so a steady stream cannot put it off. */
export class Batch<Item = void> implements vscode.Disposable {
  private readonly items = new Set<Item>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly delayMs: number,
    private readonly handle: (items: Item[]) => unknown,
  ) {}

  add(item: Item): void {
    this.items.add(item);
    this.timer ??= setTimeout(() => {
      const items = [...this.items];
      this.items.clear();
      this.timer = undefined;
      void guarded(() => this.handle(items));
    }, this.delayMs);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }
}
