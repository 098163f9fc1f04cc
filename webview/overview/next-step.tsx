import type { Comparison } from '../../core/insight/compare';
import { formatRegradable } from '../../core/insight/wording';
import { refOf } from '../protocol/routes';
import { RunRepeats } from '../result/run-repeats';
import { host } from '../shell/connection';
import { go } from '../shell/navigation';
import { useSlowIntent } from '../shell/use-slow-intent';
import { Button } from '../ui/controls';
import { SPINNER } from '../ui/icon';

/** A comparison's advice, with a button where the editor can follow it. */
export function NextStep({ comparison }: { comparison: Comparison }) {
  const { base, next, advice, regradable, repeat } = comparison;
  const canAct = host.takesIntents && base.config === undefined && next.config === undefined;
  if (advice === undefined) return null;
  return (
    <div class="ov-next">
      <p>
        {canAct && regradable > 0
          ? `${formatRegradable(regradable)} The base's traces, graded the same way, show what the agent changed.`
          : advice}
      </p>
      {canAct && regradable > 0 && <RegradeBase comparison={comparison} />}
      {canAct && repeat && <RunRepeats of={refOf(next.id, repeat)} repeats={repeat.repeats} />}
    </div>
  );
}

function RegradeBase({ comparison: { base, next, regraded_base } }: { comparison: Comparison }) {
  const { busy, start } = useSlowIntent({ kind: 'regradeBase', base: base.id, next: next.id });
  if (regraded_base !== undefined) {
    const open = () => go({ page: 'comparison', base: { run: regraded_base }, next: { run: next.id } });
    return (
      <Button primary icon="git-compare" onClick={open}>
        Compare with the stored re-grade
      </Button>
    );
  }
  return (
    <Button
      primary
      icon={busy ? SPINNER : 'sync'}
      label="Grade the base's stored traces by today's suites"
      onClick={start}
    >
      Re-grade the base and compare
    </Button>
  );
}
