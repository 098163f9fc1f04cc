import type { Overview } from '../../core/insight/overview';
import type { Slice } from '../../core/insight/slices';
import { capitalised, formatEntry } from '../../core/insight/wording';
import { formatCount } from '../../core/util/format';
import { useRemembered } from '../shell/navigation';
import { Link } from '../ui/controls';
import { Section } from '../ui/page';
import { Table, type Column } from '../ui/table';
import { Tabs } from '../ui/tabs';
import { Name } from './name';
import { RateLink } from './rate';

const SHOWN_AT_FIRST = 8;

export function Breakdowns({ overview: { breakdowns, matrix } }: { overview: Overview }) {
  const [chosen, choose] = useRemembered<string>('dimension', 'trait');
  const [expanded, setExpanded] = useRemembered('expanded', false);
  const breakdown = breakdowns.find(({ dimension }) => dimension === chosen) ?? breakdowns[0];
  if (!breakdown) return null;
  const { dimension, slices, count } = breakdown;
  const rows = expanded ? slices : slices.slice(0, SHOWN_AT_FIRST);

  const whole: Column<Slice> = {
    title: 'Pass rate',
    cell: (slice) => <RateLink name={slice.name} summary={slice} to={{ [dimension]: slice.name }} />,
  };
  const entries = matrix.map(({ config }) => ({
    title: formatEntry(config),
    cell: ({ name, entries }: Slice) => {
      const own = entries.find((entry) => entry.config === config);
      return (
        own && <RateLink name={`${name} in ${formatEntry(config)}`} summary={own} to={{ [dimension]: name, config }} />
      );
    },
  }));
  const names: Column<Slice> = { title: 'Weakest first', cell: ({ name }) => <Name text={name} /> };

  return (
    <Section title="Breakdown">
      <Tabs
        label="Pass rate by"
        tabs={breakdowns.map((each) => ({ id: each.dimension, title: capitalised(each.dimension) }))}
        current={dimension}
        onChange={choose}
      >
        <div class="ov-slices">
          <Table
            label={`Pass rate by ${dimension}`}
            columns={[names, ...(matrix.length > 0 ? entries : [whole])]}
            rows={rows}
          />
        </div>
        {rows.length < slices.length && (
          <p class="ov-note">
            <Link to={() => setExpanded(true)}>Show {formatCount(slices.length - rows.length)} more</Link>
          </p>
        )}
        {expanded && count > slices.length && (
          <p class="ov-note">
            The weakest {slices.length} of {formatCount(count)}. <code>casetrace report --json</code> has them all.
          </p>
        )}
      </Tabs>
    </Section>
  );
}
