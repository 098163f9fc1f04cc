import type * as vscode from 'vscode';

/** A screen reader would say an item's description instead of its label, so the label holds all and none has one. */
export class Labels {
  private readonly parts = new WeakMap<vscode.TestItem, { name: string; detail?: string }>();
  private notes: ReadonlyMap<vscode.TestItem, string> = new Map();

  set(item: vscode.TestItem, name: string, detail?: string): void {
    this.parts.set(item, { name, detail });
    this.write(item);
  }

  /** They replace all earlier notes. A note comes before the detail, which a narrow view cuts off. */
  setNotes(notes: ReadonlyMap<vscode.TestItem, string>): void {
    const affected = [...this.notes.keys(), ...notes.keys()];
    this.notes = notes;
    for (const item of affected) this.write(item);
  }

  private write(item: vscode.TestItem): void {
    const { name, detail } = this.parts.get(item) ?? {};
    item.label = [name, this.notes.get(item), detail].filter(Boolean).join(' · ');
  }
}
