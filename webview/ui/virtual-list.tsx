import type { AriaAttributes, ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const OVERSCAN = 12;

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  /** In pixels. The list is as tall as its rows, up to the CSS variable --list-height. */
  rowHeight: number;
  row: (item: Item, index: number) => ComponentChildren;
  /** The selected row, which is kept in view. Without it, the list keeps its own cursor. */
  selected?: number;
  /** A click, or a move by keyboard. */
  onSelect?: (item: Item, index: number) => void;
  /** A click, or Enter. */
  onOpen?: (item: Item) => void;
  /** Makes it a tree, and describes each row's place in it. */
  treeItem?: (item: Item) => AriaAttributes;
  onKeyDown?: (event: KeyboardEvent) => void;
  /** Told which rows are drawn, to fetch what only they need. */
  onRange?: (first: number, end: number) => void;
}

/** A list box or tree of any length that draws only the rows in view. */
export function VirtualList<Item>(props: VirtualListProps<Item>) {
  const { label, items, rowHeight, row, onSelect, onOpen, treeItem, onRange } = props;
  const prefix = useId();
  const box = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [height, setHeight] = useState(0);
  const [cursor, setCursor] = useState(-1);
  const selected = props.selected ?? cursor;
  const first = Math.max(0, Math.min(topRow, items.length - 1) - OVERSCAN);
  const end = Math.min(items.length, topRow + Math.ceil(height / rowHeight) + OVERSCAN);

  useLayoutEffect(() => {
    const list = box.current;
    if (!list) return undefined;
    const observer = new ResizeObserver(() => setHeight(list.clientHeight));
    observer.observe(list);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => onRange?.(first, end), [first, end]);
  useLayoutEffect(() => {
    const list = box.current;
    if (!list || selected < 0) return;
    const top = selected * rowHeight;
    const nearest = Math.min(top, Math.max(list.scrollTop, top + rowHeight - list.clientHeight));
    // A jump lands in the middle, with its neighbours in sight, and a step scrolls no more than it must.
    list.scrollTop = Math.abs(nearest - list.scrollTop) > 2 * rowHeight ? top - list.clientHeight / 2 : nearest;
    setTopRow(Math.floor(list.scrollTop / rowHeight));
  }, [selected]);

  const select = (index: number) => {
    const item = items[index];
    if (item === undefined) return;
    setCursor(index);
    onSelect?.(item, index);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    props.onKeyDown?.(event);
    if (event.target !== box.current || event.defaultPrevented) return;
    const page = Math.max(1, Math.floor((box.current?.clientHeight ?? 0) / rowHeight) - 1);
    const move = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[
      event.key
    ];
    const item = items[selected];
    if (move !== undefined) select(Math.max(0, Math.min(items.length - 1, selected + move)));
    else if (event.key === 'Enter' && item !== undefined) onOpen?.(item);
    else return;
    event.preventDefault();
  };

  const roles = treeItem ? ({ list: 'tree', row: 'treeitem' } as const) : ({ list: 'listbox', row: 'option' } as const);
  return (
    <div
      ref={box}
      class="virtual-list"
      role={roles.list}
      aria-label={label}
      aria-activedescendant={selected >= first && selected < end ? `${prefix}-${selected}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / rowHeight))}
    >
      <div role="none" style={{ height: `${items.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
        {items.slice(first, end).map((item, offset) => {
          const index = first + offset;
          return (
            <div
              key={index}
              id={`${prefix}-${index}`}
              class="row"
              role={roles.row}
              aria-selected={index === selected}
              {...(treeItem?.(item) ?? { 'aria-posinset': index + 1, 'aria-setsize': items.length })}
              style={{ height: `${rowHeight}px` }}
              onClick={() => {
                select(index);
                onOpen?.(item);
              }}
            >
              {row(item, index)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
