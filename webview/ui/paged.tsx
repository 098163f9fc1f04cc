import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../core/util/format';
import { Link } from './controls';

interface PagedProps<Item> {
  items: readonly Item[];
  /** How many to draw at first. */
  size?: number;
  /** The index of an item that must be drawn. */
  reach?: number;
  children: (item: Item, index: number) => ComponentChildren;
}

const MORE = 100;

/** For items of uneven height, which a VirtualList cannot take: the first few, and more on request. */
export function Paged<Item>({ items, size = MORE, reach = -1, children }: PagedProps<Item>) {
  const [asked, setAsked] = useState(size);
  const shown = Math.max(asked, reach + 1);
  const left = items.length - shown;
  return (
    <>
      {items.slice(0, shown).map(children)}
      {left > 0 && (
        <Link to={() => setAsked(shown + MORE)}>
          Show {left > MORE ? `${MORE} more of ${formatCount(left)}` : `${left} more`}
        </Link>
      )}
    </>
  );
}
