import type { ComponentChildren } from 'preact';
import type { Asked } from '../shell/use-query';
import { Icon, SPINNER, type Tone } from './icon';

export function Empty({
  icon = 'info',
  title,
  children,
}: {
  icon?: string;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="state">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** It fades in late, so that a quick answer shows no flicker. */
export function Loading({ text = 'Loading…' }: { text?: string }) {
  return (
    <div class="state loading" role="status">
      <Icon name={SPINNER} />
      <p>{text}</p>
    </div>
  );
}

export function Failure({ message }: { message: string }) {
  return (
    <div class="state" role="alert">
      <Icon name="warning" tone="error" />
      <strong>This cannot be shown</strong>
      <p>{message}</p>
    </div>
  );
}

/** A query's answer, or the state that stands in for it. */
export function Loaded<Value>({
  query,
  children,
}: {
  query: Asked<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  if (query.error !== undefined) return <Failure message={query.error} />;
  return query.value === undefined ? <Loading /> : <>{children(query.value)}</>;
}

/** A caveat that belongs beside the content. */
export function Notice({ tone = 'info', children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class="notice" role="note" style={{ '--tone': `var(--${tone})` }}>
      <Icon name={tone === 'error' || tone === 'fail' ? 'warning' : 'info'} tone={tone} />
      <div>{children}</div>
    </div>
  );
}
