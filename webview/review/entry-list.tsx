import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { ListRow, ROW_HEIGHT } from '../overview/list-row';
import type { Route } from '../protocol/routes';
import { go, useRemembered } from '../shell/navigation';
import { VirtualList } from '../ui/virtual-list';

interface EntryListProps<Item> {
  label: string;
  items: readonly Item[];
  /** The row that the cursor starts on. */
  start?: number;
  routeOf: (item: Item) => Route;
  title: (item: Item) => ComponentChildren;
  badges?: (item: Item) => ComponentChildren;
  detail: (item: Item) => string;
}

/** A page's list of attempts. It takes the focus, and keeps its place for the way back. */
export function EntryList<Item>({ label, items, start = 0, routeOf, title, badges, detail }: EntryListProps<Item>) {
  const [selected, setSelected] = useRemembered('selected', start);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.querySelector<HTMLElement>('.virtual-list')?.focus(), []);
  return (
    <div class="ov-results" ref={box}>
      <VirtualList
        label={label}
        items={items}
        rowHeight={ROW_HEIGHT}
        selected={Math.min(selected, items.length - 1)}
        onSelect={(_item, index) => setSelected(index)}
        onOpen={(item) => go(routeOf(item))}
        row={(item) => (
          <ListRow badges={badges?.(item)} detail={detail(item)}>
            {title(item)}
          </ListRow>
        )}
      />
    </div>
  );
}
