import type { Drift } from '../../core/insight/production/drift';
import type { ProductionPage } from '../../core/insight/production/page';
import { formatInterval } from '../../core/insight/wording';
import { formatCount, formatPercent } from '../../core/util/format';
import { Drill } from '../overview/drill';
import { Name } from '../overview/name';
import { formatRun } from '../overview/run-name';
import { host } from '../shell/connection';
import { Badge } from '../ui/controls';
import { Section } from '../ui/page';
import { Table, type Column } from '../ui/table';
import { conversationsBehind, type Figures } from './rates';

type Side = Drift['suite'];

const describe = ({ pass_rate, graded, interval }: Side) =>
  `${formatPercent(pass_rate)} of ${formatCount(graded)} passed, 95% interval ${formatInterval(interval)}`;

function PassRate({ side }: { side: Side }) {
  return (
    <>
      {formatPercent(side.pass_rate)} <small class="muted">of {formatCount(side.graded)}</small>
    </>
  );
}

function Change({ drift: { suite, production, beyond_noise } }: { drift: Drift }) {
  const change = production.pass_rate - suite.pass_rate;
  if (change === 0) return <span class="muted">none</span>;
  if (!beyond_noise) return <span class="muted">could be noise</span>;
  return <Badge tone={change < 0 ? 'fail' : 'pass'}>{change < 0 ? 'worse' : 'better'}</Badge>;
}

function columnsOf(figures: ProductionPage, suiteRun: string): Column<Drift>[] {
  const inSuite = ({ evaluator, suite }: Drift) =>
    // A report holds the imported run alone.
    host.takesIntents ? (
      <Drill
        to={{ page: 'results', run: suiteRun, filter: { evaluator, suite: figures.gradedBy ?? undefined } }}
        class="ov-value"
        label={`${evaluator} in the suite: ${describe(suite)}`}
      >
        <PassRate side={suite} />
      </Drill>
    ) : (
      <span title={describe(suite)}>
        <PassRate side={suite} />
      </span>
    );
  const inProduction = ({ evaluator, identity, production }: Drift) => (
    <Drill
      to={conversationsBehind(figures, { failedBy: { evaluator, identity } })}
      class="ov-value"
      label={`${evaluator} in production: ${describe(production)}`}
    >
      <PassRate side={production} />
    </Drill>
  );
  return [
    { title: 'Pass rate of', cell: ({ evaluator }) => <Name text={evaluator} /> },
    { title: 'Suite', numeric: true, cell: inSuite },
    { title: 'Production', numeric: true, cell: inProduction },
    { title: 'Change', numeric: true, cell: (drift) => <Change drift={drift} /> },
  ];
}

function whyNone({ gradedBy, drift }: ProductionPage): string {
  if (gradedBy === null) return "Grade these conversations with a suite, to set them beside the suite's own results.";
  if (!drift) return `Run ${gradedBy}, to set its results beside these.`;
  return `No evaluator graded both these conversations and the run of ${gradedBy}.`;
}

export function DriftSection({ figures }: Figures) {
  const { drift } = figures;
  return (
    <Section title="Drift from the suite">
      {drift?.evaluators.length ? (
        <div class="production-drift">
          <Table label="Drift by evaluator" columns={columnsOf(figures, drift.against.id)} rows={drift.evaluators} />
          <p class="ov-note">Against the suite's run of {formatRun(drift.against)}</p>
        </div>
      ) : (
        <p class="muted">{whyNone(figures)}</p>
      )}
    </Section>
  );
}
