import { CHANGE_KINDS, compareRuns, type Comparison } from '../insight/compare';
import { formatChange, formatCompared } from '../insight/figure-change';
import { FIGURES } from '../insight/figures';
import { resultsBehind } from '../insight/filter';
import { checkGates, type Gates } from '../insight/gates';
import { overviewOf, type Breakdown, type Overview } from '../insight/overview';
import type { Side } from '../insight/pairing';
import type { StoredRuns } from '../insight/regrading';
import { scorecardLines } from '../insight/tiles';
import {
  formatCommit,
  formatCounts,
  formatEntry,
  formatInterval,
  formatMove,
  formatRate,
  formatRateAndPasses,
  formatSide,
  formatWhy,
  reasonOf,
  type Quote,
} from '../insight/wording';
import type { Run } from '../store/records';
import { labelOf } from '../trace/result-key';
import { formatCount, oneLine, plural } from '../util/format';

/** Keeps a report within the 65,536 characters of a pull request's comment. */
const ROWS_KEPT = 25;

/** Outside text goes in a code span, the one place where GitHub makes no link, image, mention or markup of it. */
function literal(text: string, length = 80): string {
  const line = oneLine(text, length).replace(/\p{Cc}/gu, '\uFFFD');
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((ticks) => ticks.length)) + 1);
  return line && (fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence);
}

function table(head: string[], rows: string[][], total = rows.length): string {
  if (rows.length === 0) return '';
  const lines = [head, head.map(() => '---'), ...rows.slice(0, ROWS_KEPT)].map(
    (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`,
  );
  return lines.join('\n') + (total > ROWS_KEPT ? `\n\nAnd ${formatCount(total - ROWS_KEPT)} more.` : '');
}

const blocks = (parts: string[]) => parts.filter(Boolean).join('\n\n');
const folded = (title: string, content: string) =>
  content && blocks([`<details><summary>${title}</summary>`, content, '</details>']);
const warnings = (caveats: string[]) => blocks(caveats.map((caveat) => `> ⚠️ ${caveat}`));
/** For the outside text within a sentence. */
const quote: Quote = (text) => literal(text, 120);

/** For a pull request or a job summary: the decision first, and the detail folded away. */
export function toMarkdown(run: Run, gates: Gates = {}): string {
  const overview = overviewOf(run);
  const { summary, interval, cases } = overview.scorecard;
  const precision = interval ? ` 95% interval: ${formatInterval(interval)}, over ${plural(cases, 'case')}.` : '';
  const text = blocks([
    `## Casetrace ${literal(overview.title)}: pass rate ${formatRate(summary)}`,
    `${formatCounts(summary)}.${precision}`,
    warnings(overview.caveats),
    ...checkGates(run, gates, quote).map(
      ({ held, message }) => `${held ? '✅ **Gate held.**' : '❌ **Gate failed.**'} ${message}`,
    ),
    table(
      ['Matrix entry', 'Pass rate', '95% interval'],
      overview.matrix.map((entry) => [
        literal(formatEntry(entry.config)),
        formatRateAndPasses(entry.summary),
        formatInterval(entry.interval),
      ]),
    ),
    gates.baseline ? comparisonSection(compareRuns({ run: gates.baseline }, { run }, { quote }), '###') : '',
    failuresSection(run),
    folded('Scorecard', scorecardTable(overview)),
    ...overview.breakdowns.map((breakdown) => folded(`By ${breakdown.dimension}`, breakdownTable(breakdown, overview))),
    `Run ${literal(run.header.id)}${run.header.git ? ` at ${literal(formatCommit(run.header.git))}` : ''}`,
  ]);
  return `${text}\n`;
}

export function comparisonToMarkdown(base: Side, next: Side, stored: StoredRuns): string {
  return `${comparisonSection(compareRuns(base, next, { quote, stored }), '##')}\n`;
}

function failuresSection(run: Run): string {
  const failures = resultsBehind(run, {}).filter(({ status }) => status !== 'pass');
  const rows = failures
    .slice(0, ROWS_KEPT)
    .map(({ result }) => [literal(labelOf(result)), result.status, literal(reasonOf(result), 200)]);
  return rows.length === 0 ? '' : blocks(['### Not passing', table(['Case', 'Status', 'Why'], rows, failures.length)]);
}

const columnsOf = ({ matrix }: Overview, otherwise: string) =>
  matrix.length > 0 ? matrix.map(({ config }) => literal(formatEntry(config))) : [otherwise];

function scorecardTable(overview: Overview): string {
  const lines = scorecardLines(overview.matrix.length > 0 ? overview.matrix : [overview.scorecard]);
  const rows = lines.map(({ label, values }) => [label, ...values.map((value) => value ?? 'unknown')]);
  return table(['Figure', ...columnsOf(overview, 'Value')], rows);
}

function breakdownTable({ slices, count }: Breakdown, overview: Overview): string {
  const rows = slices.map((slice) => {
    const entries = overview.matrix.map(({ config }) => slice.entries.find((entry) => entry.config === config));
    return [literal(slice.name), ...(entries.length > 0 ? entries : [slice]).map(formatRateAndPasses)];
  });
  return table(['Weakest first', ...columnsOf(overview, 'Pass rate')], rows, count);
}

function comparisonSection(
  { base, next, conclusion, advice, caveats, changes, traits, figures }: Comparison,
  level: string,
): string {
  return blocks([
    `${level} From ${formatRate(base.summary)} to ${formatRate(next.summary)}`,
    `Base ${literal(formatSide(base))}, new ${literal(formatSide(next))}. The rates cover the unedited cases that both have.`,
    `**${conclusion}**`,
    advice ?? '',
    warnings(caveats),
    table(
      ['Change', 'Case', 'Status', 'Why'],
      changes.map((change) => [
        CHANGE_KINDS[change.kind].label,
        literal(labelOf(change)),
        formatMove(change),
        literal(formatWhy(change), 200),
      ]),
    ),
    folded(
      'Changes by trait',
      table(
        ['Trait', 'Base', 'New'],
        traits.map(({ trait, before, after }) => [literal(trait), ...[before, after].map(formatRateAndPasses)]),
      ),
    ),
    folded(
      'Changes in cost and latency',
      table(
        ['Figure', 'Base', 'New', 'Change'],
        figures.map((figure) => [
          FIGURES[figure.key].label,
          ...[figure.before, figure.after].map((value) => formatCompared(figure.key, value)),
          formatChange(figure),
        ]),
      ),
    ),
  ]);
}
