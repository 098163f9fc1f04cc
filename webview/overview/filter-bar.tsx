import { FIGURES } from '../../core/insight/figures';
import type { Filter } from '../../core/insight/filter';
import type { View } from '../../core/insight/rows';
import { DIMENSION_KEYS } from '../../core/insight/slices';
import { capitalised, formatEntry } from '../../core/insight/wording';
import { STATUSES } from '../../core/trace/verdict';
import { Button, Select } from '../ui/controls';
import { STATUS_WORDS } from '../ui/icon';
import { SearchBar } from './search-bar';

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

interface FilterBarProps {
  view: View;
  configs: (string | null)[];
  count: string;
  onChange: (view: View) => void;
  onLeave: () => void;
}

export function FilterBar({ view, configs, count, onChange, onLeave }: FilterBarProps) {
  const { filter, byCase } = view;
  const set = (change: Filter) => onChange({ byCase, filter: { ...filter, ...change } });
  return (
    <SearchBar
      label="Search ids, questions, answers and reasons"
      search={filter.search}
      count={count}
      chips={chipsOf(filter)}
      onChange={set}
      onLeave={onLeave}
    >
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
    </SearchBar>
  );
}
