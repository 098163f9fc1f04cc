import { USUAL_REPEATS } from '../../core/insight/repeats';
import type { TraceRef } from '../protocol/routes';
import { useSlowIntent } from '../shell/use-slow-intent';
import { Button } from '../ui/controls';
import { SPINNER } from '../ui/icon';

interface RunRepeatsProps {
  of: TraceRef;
  repeats?: number;
  /** Shows only its icon. */
  terse?: boolean;
}

export function RunRepeats({ of, repeats = USUAL_REPEATS, terse }: RunRepeatsProps) {
  const { busy, start } = useSlowIntent({ kind: 'runCase', ref: of, repeats });
  const name = `Run ${repeats} times`;
  const label = `${name}. Do so before a fix and after it, to tell the fix from luck`;
  return (
    <Button icon={busy ? SPINNER : 'run-all'} label={label} onClick={start}>
      {!terse && name}
    </Button>
  );
}
