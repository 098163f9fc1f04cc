import type { Overview } from '../../core/insight/overview';
import { tilesOf, type Tile } from '../../core/insight/tiles';
import { formatEntry } from '../../core/insight/wording';
import { formatCost } from '../../core/util/format';
import { Section } from '../ui/page';
import { Table } from '../ui/table';
import { Drill } from './drill';
import { UnknownFigures } from './notes';

const describe = ({ label, value = 'unknown', basis, meaning }: Tile, entry = '') =>
  `${label}${entry && ` in ${entry}`}: ${value}${basis ? `, ${basis}` : ''}. ${meaning}.`;

export function ScorecardSection({ overview }: { overview: Overview }) {
  const { scorecard, matrix } = overview;
  const tiles = tilesOf(scorecard);
  const known = tiles.filter(({ value }) => value !== undefined);
  const unknown = tiles.filter(({ value }) => value === undefined);
  const spent = Object.entries({ agent: scorecard.agent_cost_usd, judge: scorecard.judge_cost_usd }).flatMap(
    ([who, cost]) => (cost === null ? [] : `${formatCost(cost)} on the ${who}`),
  );
  return (
    <Section title="Scorecard">
      {matrix.length > 0 ? <EntryTable overview={overview} tiles={known} /> : <Tiles tiles={known} />}
      <UnknownFigures figures={unknown} />
      {spent.length > 0 && <p class="ov-note">Known spending: {spent.join(' and ')}</p>}
    </Section>
  );
}

function Tiles({ tiles }: { tiles: Tile[] }) {
  return (
    <div class="ov-tiles">
      {tiles.map((tile) => (
        <Drill to={tile.behind} class="ov-tile" label={describe(tile)}>
          <span class="muted">{tile.label}</span>
          <strong>{tile.value}</strong>
          {tile.basis && <small class="muted">{tile.basis}</small>}
        </Drill>
      ))}
    </div>
  );
}

/** A mean over unlike models would describe none of them, so a matrix has a column for each. */
function EntryTable({ overview: { matrix }, tiles }: { overview: Overview; tiles: Tile[] }) {
  const columns = matrix.map((entry) => {
    const own = new Map(tilesOf(entry).map((tile) => [tile.label, tile]));
    const title = formatEntry(entry.config);
    const cell = ({ label }: Tile) => {
      const tile = own.get(label);
      if (tile?.value === undefined) return <span class="muted">unknown</span>;
      return (
        <Drill to={{ ...tile.behind, config: entry.config }} class="ov-value" label={describe(tile, title)}>
          {tile.value}
          {tile.basis && <small class="muted">{tile.basis}</small>}
        </Drill>
      );
    };
    return { title, cell, numeric: true };
  });
  const labels = { title: 'Figure', cell: ({ label, meaning }: Tile) => <span title={meaning}>{label}</span> };
  return <Table label="Scorecard by matrix entry" columns={[labels, ...columns]} rows={tiles} />;
}
