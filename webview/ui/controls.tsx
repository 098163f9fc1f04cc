import type { ComponentChildren } from 'preact';
import type { Route } from '../protocol/routes';
import { go } from '../shell/navigation';
import { Icon, type Tone } from './icon';

export function Badge({
  tone = 'neutral',
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ComponentChildren;
}) {
  return (
    <span class={`badge tone-${tone}`} title={title}>
      {children}
    </span>
  );
}

interface ButtonProps {
  onClick: () => unknown;
  icon?: string;
  /** The tooltip, and the name of a button that has only an icon. */
  label?: string;
  /** The key that does the same. */
  shortcut?: string;
  /** The page's next step. */
  primary?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  children?: ComponentChildren;
}

export function Button({ onClick, icon, label, shortcut, primary, pressed, disabled, children }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button${children ? '' : ' icon-only'}${primary ? ' primary' : ''}`}
      title={label && shortcut ? `${label} (${shortcut})` : label}
      aria-label={children ? undefined : label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface LinkProps {
  /** A page to open, or something to do. */
  to: Route | (() => unknown);
  title?: string;
  children: ComponentChildren;
}

export function Link({ to, title, children }: LinkProps) {
  return (
    <button type="button" class="link" title={title} onClick={typeof to === 'function' ? to : () => go(to)}>
      {children}
    </button>
  );
}

interface SelectProps<Value> {
  label: string;
  options: readonly { value: Value; label: string }[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Select<Value>({ label, options, value, onChange }: SelectProps<Value>) {
  const choose = (option: { value: Value } | undefined) => option && onChange(option.value);
  return (
    <select
      class="field"
      aria-label={label}
      title={label}
      value={options.findIndex((option) => option.value === value)}
      onChange={(event) => choose(options[event.currentTarget.selectedIndex])}
    >
      {options.map((option, index) => (
        <option value={index}>{option.label}</option>
      ))}
    </select>
  );
}
