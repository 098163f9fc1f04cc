import { useRef } from 'preact/hooks';
import { FIGURES } from '../../core/insight/figures';
import type { Filter } from '../../core/insight/filter';
import type { View } from '../../core/insight/rows';
import { DIMENSION_KEYS } from '../../core/insight/slices';
import { formatEntry } from '../../core/insight/wording';
import { STATUSES } from '../../core/trace/verdict';
import { useKeys } from '../shell/use-keys';
import { Button, Select } from '../ui/controls';
import { Icon, STATUS_WORDS } from '../ui/icon';
import { capitalised } from './breakdowns';

/** The conditions that have no control of their own. */
function chipsOf(filter: Filter): [field: keyof Filter, text: string][] {
  const chips = DIMENSION_KEYS.flatMap((dimension): ReturnType<typeof chipsOf> => {
    const name = filter[dimension];
    if (name === undefined) return [];
    return [[dimension, name === null ? `No ${dimension}` : `${capitalised(dimension)}: ${name}`]];
  });
  if (filter.figure) chips.push(['figure', FIGURES[filter.figure].behind]);
  if (filter.flaky) chips.push(['flaky', 'Flaky']);
  if (filter.unreliable) chips.push(['unreliable', 'Did not pass every time']);
  return chips;
}

export function Chip({ text, onRemove }: { text: string; onRemove: () => void }) {
  return (
    <button type="button" class="ov-chip" aria-label={`Remove the filter "${text}"`} onClick={onRemove}>
      <span class="clip">{text}</span>
      <Icon name="close" />
    </button>
  );
}

interface SearchFieldProps {
  label: string;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
  onLeave: () => void;
}

export function SearchField({ label, value = '', onChange, onLeave }: SearchFieldProps) {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => input.current?.focus() });
  return (
    <input
      ref={input}
      type="search"
      class="field"
      placeholder="Search"
      aria-label={label}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value || undefined)}
      onKeyDown={({ key }) => (key === 'ArrowDown' || key === 'Enter') && onLeave()}
    />
  );
}

interface FilterBarProps {
  view: View;
  configs: (string | null)[];
  /** Such as "12 results". */
  count: string;
  onChange: (view: View) => void;
  /** The user is done searching, and wants the list. */
  onLeave: () => void;
}

export function FilterBar({ view, configs, count, onChange, onLeave }: FilterBarProps) {
  const { filter, byCase } = view;
  const set = (change: Filter) => onChange({ byCase, filter: { ...filter, ...change } });
  return (
    <div class="ov-filters">
      <div class="toolbar">
        <SearchField
          label="Search ids, questions, answers and reasons"
          value={filter.search}
          onChange={(search) => set({ search })}
          onLeave={onLeave}
        />
        <Select
          label="Status"
          options={[
            { value: undefined, label: 'Any status' },
            ...STATUSES.map((value) => ({ value, label: STATUS_WORDS[value] })),
          ]}
          value={filter.status}
          onChange={(status) => set({ status })}
        />
        {configs.length > 1 && (
          <>
            <Select
              label="Matrix entry"
              options={[
                { value: undefined, label: 'Any entry' },
                ...configs.map((value) => ({ value, label: formatEntry(value) })),
              ]}
              value={filter.config}
              onChange={(config) => set({ config })}
            />
            <Button
              icon="split-horizontal"
              label="Matrix entries side by side"
              pressed={byCase}
              onClick={() => onChange({ filter, byCase: !byCase })}
            />
          </>
        )}
      </div>
      <div class="ov-chips">
        <span class="muted" role="status">
          {count}
        </span>
        {chipsOf(filter).map(([field, text]) => (
          <Chip text={text} onRemove={() => set({ [field]: undefined })} />
        ))}
      </div>
    </div>
  );
}
