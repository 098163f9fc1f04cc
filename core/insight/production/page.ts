import type { Run, RunInfo } from '../../store/records';
import { glanceOf, type Glance } from '../overview';
import { pointOf, type RunPoint } from '../trend';
import { caveatsOf } from '../wording';
import { driftOf, usualSuiteRun, type Drift } from './drift';
import { productionOf, type Production } from './production';
import { signalContext } from './signals';

/** All that the Production page says of a run as a whole. */
export interface ProductionPage extends Glance, Production {
  caveats: string[];
  gradedBy: string | null;
  /** Null where no run of the suite that graded it is stored. */
  drift: { against: RunPoint; evaluators: Drift[] } | null;
}

/** `stored` are the project's runs, newest first. */
export function productionPageOf(run: Run, stored: Iterable<RunInfo>, read: (id: string) => Run): ProductionPage {
  const against = usualSuiteRun(run, stored);
  return {
    ...glanceOf(run),
    ...productionOf(run, signalContext(run)),
    caveats: caveatsOf(run),
    gradedBy: run.header.graded_by ?? null,
    drift: against ? { against: pointOf(against), evaluators: driftOf(run, read(against.header.id)) } : null,
  };
}
