import { Drill } from '../overview/drill';
import type { Intent } from '../protocol/intents';
import type { TraceRef } from '../protocol/routes';
import { host } from '../shell/connection';
import { useKeys } from '../shell/use-keys';
import { useSlowIntent } from '../shell/use-slow-intent';
import { Button } from '../ui/controls';
import { Icon, SPINNER } from '../ui/icon';

/** The parts of the loop that stand on other pages, and in their headers. */

interface ActionProps {
  intent: Intent;
  icon: string;
  label: string;
  shortcut: string;
  children: string;
}

function SlowAction({ intent, icon, label, shortcut, children }: ActionProps) {
  const { busy, start } = useSlowIntent(intent);
  useKeys({ [shortcut.toLowerCase()]: start });
  return (
    <Button icon={busy ? SPINNER : icon} label={label} shortcut={shortcut} onClick={start}>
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
