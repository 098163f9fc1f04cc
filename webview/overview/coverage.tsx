import { gapsOf, type Coverage, type CoverageCell } from '../../core/insight/coverage';
import { capitalised, formatCounts } from '../../core/insight/wording';
import { formatCount, listed, plural } from '../../core/util/format';
import { Section } from '../ui/page';
import { Drill } from './drill';
import { Grid } from './grid';
import { Name } from './name';
import { StatusBar } from './rate';

/** Past these a grid cannot be read, and would slow the page. */
const MOST = { traits: 60, distractors: 24 };

/** A grid of the names in use. The others are only listed, as most suites have no use for every built-in one. */
export function CoverageSection({ coverage }: { coverage: Coverage }) {
  const gaps = gapsOf(coverage);
  const rows = coverage.rows.filter(({ cells }) => cells.length > 0);
  const unused = new Set([...gaps.distractors, ...coverage.offGrid]);
  const distractors = coverage.distractors.filter((name) => !unused.has(name));
  const lists = Object.entries(gaps).filter(([, names]) => names.length > 0);
  if (distractors.length === 0 && lists.length === 0) return null;
  return (
    <Section title="Coverage">
      {distractors.length > 0 && <CoverageGrid rows={rows} distractors={distractors} />}
      {lists.map(([kind, names]) => (
        <p class="ov-note verbatim">
          {capitalised(kind)} with no cases: {listed(names, MOST.traits)}
        </p>
      ))}
    </Section>
  );
}

function CoverageGrid({ rows, distractors }: Omit<Coverage, 'offGrid'>) {
  const isCut = rows.length > MOST.traits || distractors.length > MOST.distractors;
  return (
    <>
      <Grid
        label="Cases by trait and distractor"
        columns={[null, ...distractors.slice(0, MOST.distractors)]}
        unnamed="no distractor"
        rows={rows.slice(0, MOST.traits)}
        heading={({ trait }) => (
          <th scope="row">
            <Name text={trait} />
          </th>
        )}
        cell={({ trait, cells }, distractor) => (
          <Cell trait={trait} cell={cells.find((cell) => cell.distractor === distractor)} />
        )}
      />
      <p class="ov-note">
        Cases by trait and distractor. An empty cell is a pair that no case tests.
        {isCut && ` Only the first ${MOST.traits} traits and ${MOST.distractors} distractors are shown.`}
      </p>
    </>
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
