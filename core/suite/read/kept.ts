/** A list that is held for each case. One that was grown item by item has room for sixteen more, and its copy has none. */
export function kept<Item>(items: Item[]): Item[] {
  return items.slice();
}
