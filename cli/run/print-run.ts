import { relative, resolve } from 'node:path';
import { formatCounts, formatEntry } from '../../core/insight/wording';
import type { Result, Run, VerdictSummary } from '../../core/store/records';
import { missingAttempts } from '../../core/store/results';
import { addUsage, totalTokens } from '../../core/trace/queries';
import { labelOf } from '../../core/trace/result-key';
import { tally, type Summary } from '../../core/trace/status';
import type { Usage } from '../../core/trace/trace';
import type { Location } from '../../core/trace/verdict';
import { groupBy, sumKnown } from '../../core/util/collections';
import { formatCost, formatCount, formatPercent, oneLine, plural } from '../../core/util/format';
import { colors, inStatusColor, plain, print, statusMark } from '../output';

/** More than this scrolls the summary's context away; `show` and the exports have them all. */
const MOST_LISTED = 50;

/** As a path from the working folder, which terminals turn into a link. */
function placeOf(root: string, { file, line }: Location): string {
  return colors.dim(plain(`${relative(process.cwd(), resolve(root, file))}:${line}`));
}

export function indented(text: string, indent: string): string {
  return plain(text).trimEnd().replaceAll('\n', `\n${indent}`);
}

export function verdictLine(root: string, { status, evaluator, reason, gate, at }: VerdictSummary): string {
  const name = colors.bold(plain(evaluator)) + (gate === false ? colors.dim(' (not gating)') : '');
  return `  ${statusMark(status)} ${name}: ${indented(reason, '      ')}${at ? `  ${placeOf(root, at)}` : ''}`;
}

export function resultLine(root: string, result: Result): string {
  const { status, attempts, flaky, suite, line } = result;
  const passes = attempts.filter((attempt) => attempt.status === 'pass').length;
  const repeats = attempts.length > 1 ? `${flaky ? 'flaky: ' : ''}${passes} of ${attempts.length} attempts passed` : '';
  const place = line === undefined ? '' : placeOf(root, { file: suite, line });
  return [`${statusMark(status)} ${colors.bold(plain(labelOf(result)))}`, repeats, place].filter(Boolean).join('  ');
}

function printResult(root: string, result: Result): void {
  const { shown, question } = result;
  const lines = [resultLine(root, result)];
  if (result.status === 'fail') {
    const turns = shown?.stats.turns ?? 1;
    const [asked, answered] =
      turns > 1 ? ['Asked in turn 1:   ', `Answered in turn ${turns}:`] : ['Asked:   ', 'Answered:'];
    lines.push(colors.dim(`  ${asked} ${plain(oneLine(question))}`));
    lines.push(colors.dim(`  ${answered} ${plain(oneLine(shown?.preview ?? ''))}`));
  }
  if (shown?.verdicts.length === 0) lines.push('  Nothing grades this case.');
  const open = shown?.verdicts.filter(({ status }) => status !== 'pass') ?? [];
  print(`\n${[...lines, ...open.map((verdict) => verdictLine(root, verdict))].join('\n')}`);
}

/** Results that are undecided for the very same reason, such as a missing judge, are told once. */
function printUndecided(root: string, results: readonly Result[], most: number): void {
  const causeOf = ({ shown }: Result) =>
    JSON.stringify(
      shown?.verdicts.filter(({ status }) => status !== 'pass').map((each) => [each.evaluator, each.reason]),
    );
  const groups = [...groupBy(results, causeOf).values()];
  for (const [first, ...others] of groups.slice(0, most)) {
    if (first) printResult(root, first);
    if (others.length === 0) continue;
    const names = others.slice(0, 8).map(labelOf).join(', ') + (others.length > 8 ? ', …' : '');
    print(colors.dim(`  Likewise ${formatCount(others.length)} more: ${plain(names)}`));
  }
  if (groups.length > most) print(`\n… and ${plural(groups.length - most, 'other cause')}.`);
}

export function summaryLine(summary: Summary): string {
  const rate = summary.pass_rate === null ? '' : colors.dim(` (${formatPercent(summary.pass_rate)})`);
  return formatCounts(summary, inStatusColor) + rate;
}

function spending(who: string, usage: (Usage | undefined)[], costs: (number | undefined)[]): string[] {
  const [tokens, cost] = [totalTokens(addUsage(usage)), sumKnown(costs)];
  const figures = [tokens !== undefined && plural(tokens, 'token'), cost !== undefined && formatCost(cost)];
  return figures.some(Boolean) ? [`${who}: ${figures.filter(Boolean).join(', ')}`] : [];
}

function printTotals({ results, summary, header }: Run): void {
  print();
  const entries = groupBy(results, (result) => result.config);
  if (entries.size > 1) {
    const nameOf = (config: string | null) => plain(formatEntry(config));
    const width = Math.max(...[...entries.keys()].map((config) => nameOf(config).length));
    for (const [config, own] of entries) print(`  ${nameOf(config).padEnd(width)}  ${summaryLine(tally(own))}`);
  }
  print(`${colors.bold(plural(summary.total, 'result'))}: ${summaryLine(summary)}`);
  const attempts = results.flatMap((result) => result.attempts);
  // A re-grade spends nothing on the agent.
  const agent = header.kind === 'grade' ? [] : attempts.map(({ stats }) => stats);
  const spent = [
    ...spending(
      'Agent',
      agent.map(({ usage }) => usage),
      agent.map(({ cost_usd }) => cost_usd),
    ),
    ...spending(
      'Judge',
      attempts.map(({ judge_usage }) => judge_usage),
      attempts.map(({ judge_cost_usd }) => judge_cost_usd),
    ),
  ];
  if (spent.length > 0) print(colors.dim(spent.join('. ')));
}

/** What went wrong and where, then the totals, then what to do next. */
export function printRun(root: string, run: Run, { all = false } = {}): void {
  const { id, kind } = run.header;
  const most = all ? Infinity : MOST_LISTED;
  const attempted = run.results.filter(({ shown }) => shown);
  const failed = attempted.filter(({ status, flaky }) => status === 'fail' || flaky);
  const undecided = attempted.filter(
    ({ status, flaky, shown }) => status !== 'fail' && !flaky && shown?.status !== 'pass',
  );
  if (all)
    for (const result of attempted) if (result.status === 'pass' && !result.flaky) print(resultLine(root, result));
  for (const result of failed.slice(0, most)) printResult(root, result);
  if (failed.length > most) print(`\n… and ${failed.length - most} more. "casetrace show ${id}" lists them all.`);
  printUndecided(root, undecided, most);
  printTotals(run);

  for (const sentence of run.damage) print(inStatusColor('error', sentence));
  const unfinished = run.results.filter((result) => missingAttempts(result).length > 0).length;
  if (run.state === 'running') print('The run is still under way.');
  else if (unfinished > 0) {
    const next = kind === 'run' ? ` Go on with: casetrace run --resume ${id}` : '';
    print(`${plural(unfinished, 'result')} did not finish.${next}`);
  }
  const example = failed[0] ?? undecided[0];
  const hint =
    example && /^[\w./-]+$/.test(example.case) ? `. See why: casetrace show ${id} --case ${example.case}` : '';
  print(colors.dim(`Run ${id}${hint}`));
}
