import { useRef } from 'preact/hooks';

interface LabelSelectProps {
  labels: Record<string, string>;
  value: string | undefined;
  onChange: (label: string | null) => unknown;
}

/** It gives up the focus once a label is picked from its list, or the page's next shortcut would pick another. */
export function LabelSelect({ labels, value, onChange }: LabelSelectProps) {
  const isStepping = useRef(false);
  // A colleague may have used a label that this run's suite did not have.
  const options = Object.entries(
    value === undefined || Object.hasOwn(labels, value) ? labels : { ...labels, [value]: '' },
  );
  return (
    <select
      class="field"
      aria-label="Failure label"
      title={options.find(([name]) => name === value)?.[1] ?? 'Failure label (L)'}
      value={value ?? ''}
      onKeyDown={({ key, currentTarget }) => {
        if (key === 'Escape' || key === 'Enter') currentTarget.blur();
        isStepping.current = true;
        setTimeout(() => (isStepping.current = false));
      }}
      onChange={({ currentTarget }) => {
        onChange(currentTarget.value || null);
        if (!isStepping.current) currentTarget.blur();
      }}
    >
      <option value="">(no label)</option>
      {options.map(([name, description]) => (
        <option value={name} title={description}>
          {name}
        </option>
      ))}
    </select>
  );
}
