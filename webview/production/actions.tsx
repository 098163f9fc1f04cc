import { useState } from 'preact/hooks';
import { Drill } from '../overview/drill';
import type { Intent } from '../protocol/intents';
import type { TraceRef } from '../protocol/routes';
import { host, intend } from '../shell/connection';
import { useKeys } from '../shell/use-keys';
import { Button } from '../ui/controls';
import { Icon } from '../ui/icon';

/** The parts of the loop that stand on other pages, and in their headers. */

interface ActionProps {
  intent: Intent;
  icon: string;
  label: string;
  shortcut: string;
  children: string;
}

/** It may wait on a model, and pressing it again meanwhile must not do the work twice. */
function SlowAction({ intent, icon, label, shortcut, children }: ActionProps) {
  const [busy, setBusy] = useState(false);
  const act = async () => {
    if (busy) return;
    setBusy(true);
    await intend(intent);
    setBusy(false);
  };
  useKeys({ [shortcut.toLowerCase()]: act });
  return (
    <Button icon={busy ? 'loading codicon-modifier-spin' : icon} label={label} shortcut={shortcut} onClick={act}>
      {children}
    </Button>
  );
}

export function MakeCase({ of }: { of: TraceRef }) {
  if (!host.takesIntents) return null;
  return (
    <SlowAction intent={{ kind: 'makeCase', ref: of }} icon="beaker" label="Add it to a suite" shortcut="C">
      Make a case
    </SlowAction>
  );
}

export function GradeImport({ run }: { run: string }) {
  if (!host.takesIntents) return null;
  const label = "Apply a suite's shared checks and judges to every conversation";
  return (
    <SlowAction intent={{ kind: 'gradeImport', run }} icon="law" label={label} shortcut="G">
      Grade with a suite
    </SlowAction>
  );
}

export function ProductionLink({ run }: { run: string }) {
  return (
    <Drill to={{ page: 'production', run }} class="ov-weakest production-link" label="Production">
      <Icon name="comment-discussion" tone="info" />
      <span>
        <strong>Production</strong> <span class="muted">Feedback, tool errors, drift, and what to read first</span>
      </span>
      <Icon name="chevron-right" />
    </Drill>
  );
}
