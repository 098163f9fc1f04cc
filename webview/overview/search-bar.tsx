import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { useKeys } from '../shell/use-keys';
import { Icon } from '../ui/icon';

export function Chip({ text, onRemove }: { text: string; onRemove: () => void }) {
  return (
    <button type="button" class="ov-chip" aria-label={`Remove the filter "${text}"`} onClick={onRemove}>
      <span class="clip">{text}</span>
      <Icon name="close" />
    </button>
  );
}

interface SearchBarProps {
  label: string;
  search: string | undefined;
  /** Such as "12 results". */
  count: string;
  /** The conditions that have no control of their own. */
  chips: [field: string, text: string][];
  /** The fields of the filter that the user set or cleared. */
  onChange: (change: { search?: string }) => void;
  /** The user is done searching, and wants the list. */
  onLeave: () => void;
  /** More controls. */
  children?: ComponentChildren;
}

export function SearchBar({ label, search = '', count, chips, onChange, onLeave, children }: SearchBarProps) {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => input.current?.focus() });
  return (
    <div class="ov-filters">
      <div class="toolbar">
        <input
          ref={input}
          type="search"
          class="field"
          placeholder="Search"
          aria-label={label}
          value={search}
          onInput={(event) => onChange({ search: event.currentTarget.value || undefined })}
          onKeyDown={({ key }) => (key === 'ArrowDown' || key === 'Enter') && onLeave()}
        />
        {children}
      </div>
      <div class="ov-chips">
        <span class="muted" role="status">
          {count}
        </span>
        {chips.map(([field, text]) => (
          <Chip text={text} onRemove={() => onChange({ [field]: undefined })} />
        ))}
      </div>
    </div>
  );
}
