import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { formatCount } from '../../core/util/format';

interface TabsProps<Id> {
  label: string;
  tabs: readonly { id: Id; title: string; count?: number }[];
  current: Id;
  onChange: (id: Id) => void;
  /** The current tab's content. */
  children: ComponentChildren;
}

export function Tabs<Id extends string>({ label, tabs, current, onChange, children }: TabsProps<Id>) {
  const prefix = useId();
  const at = tabs.findIndex((tab) => tab.id === current);
  const onKeyDown = (event: KeyboardEvent) => {
    const index = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = index === undefined ? undefined : tabs.at(index);
    if (!tab) return;
    event.preventDefault();
    onChange(tab.id);
    document.getElementById(prefix + tab.id)?.focus();
  };
  return (
    <div class="tabs">
      <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map(({ id, title, count }) => (
          <button
            key={id}
            type="button"
            role="tab"
            id={prefix + id}
            aria-selected={id === current}
            tabIndex={id === current ? 0 : -1}
            onClick={() => onChange(id)}
          >
            {title}
            {count !== undefined && <span class="count">{formatCount(count)}</span>}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={prefix + current}>
        {children}
      </div>
    </div>
  );
}
