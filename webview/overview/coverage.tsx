import type { Coverage, CoverageCell } from '../../core/insight/coverage';
import { formatCounts } from '../../core/insight/wording';
import { formatCount, plural } from '../../core/util/format';
import { Section } from '../ui/page';
import { Drill } from './drill';
import { Grid } from './grid';
import { Name } from './name';
import { StatusBar } from './rate';

/** Past these a grid cannot be read, and would slow the page. */
const MOST = { traits: 60, distractors: 24 };

export function CoverageGrid({ coverage: { rows, distractors } }: { coverage: Coverage }) {
  const columns = [null, ...distractors.slice(0, MOST.distractors)];
  const isCut = rows.length > MOST.traits || distractors.length > MOST.distractors;
  return (
    <Section title="Coverage">
      <Grid
        label="Cases by trait and distractor"
        columns={columns}
        unnamed="no distractor"
        rows={rows.slice(0, MOST.traits)}
        heading={({ trait, cells }) => (
          <th scope="row" class={cells.length === 0 ? 'muted' : undefined}>
            <Name text={trait} />
          </th>
        )}
        cell={({ trait, cells }, distractor) => (
          <Cell trait={trait} cell={cells.find((cell) => cell.distractor === distractor)} />
        )}
      />
      <p class="ov-note">
        Cases by trait and distractor. An empty cell is a gap in the suite.
        {isCut && ` Only the first ${MOST.traits} traits and ${MOST.distractors} distractors are shown.`}
      </p>
    </Section>
  );
}

function Cell({ trait, cell }: { trait: string; cell?: CoverageCell }) {
  if (!cell) return <span class="ov-gap" role="img" aria-label="No cases" />;
  const { distractor, cases, summary } = cell;
  const tone = summary.fail > 0 ? 'fail' : summary.pass === summary.total ? 'pass' : 'ungraded';
  return (
    <Drill
      to={{ trait, distractor }}
      class="ov-heat"
      style={{ '--tone': `var(--${tone})`, '--heat': `${10 + (16 * summary.fail) / summary.total}%` }}
      label={`${trait} with ${distractor ?? 'no distractor'}: ${plural(cases, 'case')} (${formatCounts(summary)})`}
    >
      {formatCount(cases)}
      <StatusBar summary={summary} />
    </Drill>
  );
}
