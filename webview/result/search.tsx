import { useMemo, useRef } from 'preact/hooks';
import { plural } from '../../core/util/format';
import { useKeys } from '../shell/use-keys';
import { useQuery } from '../shell/use-query';
import { Link } from '../ui/controls';
import { useInspection } from './inspection';

/** What the user searches the trace for, and where it is. The text follows them from tab to tab. */
export function useSearch() {
  const { ref, searchText: text, setSearchText: setText } = useInspection();
  const found = useQuery('search', text ? { ref, text } : undefined, { live: false, keep: true }).value;
  const sought = useMemo(() => (text ? { text, exact: false } : undefined), [text]);
  return { text, setText, sought, found };
}
export type Search = ReturnType<typeof useSearch>;

interface SearchBoxProps {
  label: string;
  search: Search;
  onKeyDown?: (event: KeyboardEvent) => void;
}

export function SearchBox({ label, search, onKeyDown }: SearchBoxProps) {
  const box = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => box.current?.select() });
  return (
    <input
      ref={box}
      class="field search-box"
      type="search"
      aria-label={label}
      placeholder={`${label} ( / )`}
      value={search.text}
      onInput={(event) => search.setText(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key === 'Escape') search.setText('');
        onKeyDown?.(event);
      }}
    />
  );
}

/** Leads to the matches in the other tabs. */
export function FoundElsewhere({ search: { found } }: { search: Search }) {
  const { view, setView } = useInspection();
  if (!found) return null;
  const messages = found.messages.length + Number(found.answer);
  const places = [
    { tab: 'steps', words: found.steps.length > 0 && plural(found.steps.length, 'step') },
    { tab: 'conversation', words: messages > 0 && plural(messages, 'message') },
    { tab: 'log', words: found.log && 'the log' },
  ] as const;
  const others = places.filter(({ tab, words }) => words && tab !== view);
  if (others.length === 0) return null;
  return (
    <p class="muted found-elsewhere">
      Found in{' '}
      {others.map(({ tab, words }, index) => [index > 0 && ' and ', <Link to={() => setView(tab)}>{words}</Link>])}
    </p>
  );
}
