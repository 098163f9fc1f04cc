import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { host } from '../shell/connection';
import { canGoBack, goBack } from '../shell/navigation';
import { useKeys } from '../shell/use-keys';
import { Button } from './controls';
import { Icon } from './icon';

interface PageProps {
  /** The heading, and the title of the editor's tab. */
  title: string;
  icon?: ComponentChildren;
  /** Short facts under the heading, one element each. */
  facts?: ComponentChildren;
  actions?: ComponentChildren;
  /** The content lays itself out edge to edge. */
  bare?: boolean;
  children?: ComponentChildren;
}

export function Page({ title, icon, facts, actions, bare, children }: PageProps) {
  useEffect(() => host.send({ type: 'titled', title }), [title]);
  useKeys({ Backspace: goBack });
  return (
    <>
      <header class="page-header">
        <div class="page-title">
          {canGoBack() && <Button icon="arrow-left" label="Back" shortcut="Backspace" onClick={goBack} />}
          {icon}
          <h1 title={title}>{title}</h1>
          <div class="actions">{actions}</div>
        </div>
        {facts && <div class="facts">{facts}</div>}
      </header>
      <div class={bare ? 'page-body' : 'page-body padded'}>{children}</div>
    </>
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="section" aria-label={title}>
      <div class="section-title">
        <h2>{title}</h2>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

interface FoldProps {
  summary: ComponentChildren;
  startOpen?: boolean;
  /** Not drawn, and so not fetched, until the fold is opened. */
  children: ComponentChildren;
}

export function Fold({ summary, startOpen = false, children }: FoldProps) {
  const [open, setOpen] = useState(startOpen);
  return (
    <div class="fold">
      <button type="button" class="fold-summary" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        {summary}
      </button>
      {open && <div class="fold-content">{children}</div>}
    </div>
  );
}
