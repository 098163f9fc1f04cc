import { findingStatus } from '../../core/evaluators/assertion-patterns';
import type { Body, Result } from '../../core/store/records';
import { failureOf, hasFailed, totalTokens } from '../../core/trace/queries';
import type { Step, Trace } from '../../core/trace/trace';
import type { Verdict } from '../../core/trace/verdict';
import { groupBy } from '../../core/util/collections';
import { formatCost, formatDuration, oneLine, plural } from '../../core/util/format';
import { asText } from '../../core/util/json';
import { colors, inStatusColor, plain, print, statusMark } from '../output';
import { indented, resultLine, verdictLine } from './print-run';
import { spreadOf } from './run-json';

const DEEPEST_INDENT = 12;

function printVerdict(root: string, verdict: Verdict): void {
  print(verdictLine(root, verdict));
  for (const finding of verdict.findings ?? []) {
    const { met, text, verdict: word, reason } = finding;
    print(`      ${statusMark(findingStatus(finding))} ${plain(oneLine(text, 200))} ${colors.dim(`(${plain(word)})`)}`);
    if (!met) print(colors.dim(`        ${indented(reason, '        ')}`));
  }
  for (const note of verdict.notes ?? []) print(colors.dim(`      ${indented(note, '      ')}`));
}

function stepLines(step: Step, depth: number, blamedBy: string[], clip: (text: string) => string): string[] {
  const indent = '  '.repeat(Math.min(depth, DEEPEST_INDENT));
  const tokens = totalTokens(step.usage);
  const figures = [
    step.start_ms !== undefined && step.end_ms !== undefined && formatDuration(step.end_ms - step.start_ms),
    tokens !== undefined && plural(tokens, 'token'),
    step.cost_usd !== undefined && formatCost(step.cost_usd),
  ].filter(Boolean);
  const blame = blamedBy.length > 0 ? inStatusColor('fail', `  ← ${plain(blamedBy.join(', '))}`) : '';
  const title = `${colors.dim(step.kind)} ${colors.bold(plain(oneLine(step.name)))}`;
  const detail = (mark: string, text: string) =>
    `       ${indent}${mark} ${indented(clip(text), `         ${indent}`)}`;
  const isCall = step.kind === 'tool' || step.kind === 'retrieval';
  return [
    `${String(step.id).padStart(5)}  ${indent}${title}  ${colors.dim(figures.join(', '))}${blame}`.trimEnd(),
    ...(isCall && step.input !== undefined ? [detail(colors.dim('in '), asText(step.input))] : []),
    ...(hasFailed(step)
      ? [detail(inStatusColor('fail', 'err'), failureOf(step))]
      : step.output !== undefined && step.kind !== 'agent'
        ? [detail(colors.dim('out'), asText(step.output))]
        : []),
  ];
}

/** The steps as a tree, without the plumbing unless it failed or `full` asks for everything. */
export function trajectoryLines(trace: Trace, verdicts: readonly Verdict[], full: boolean): string[] {
  const blamed = groupBy(
    verdicts
      .filter(({ status }) => status === 'fail')
      .flatMap(({ evaluator, evidence = [] }) => evidence.map(({ step }) => ({ step, evaluator }))),
    ({ step }) => step,
  );
  const clip = full ? (text: string) => text : (text: string) => oneLine(text, 200);
  const children = groupBy(trace.steps, (step) => step.parent);
  const below = (parent: number | undefined, depth: number) =>
    (children.get(parent) ?? []).map((step) => ({ step, depth })).reverse();
  const lines: string[] = [];
  const stack = below(undefined, 0);
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { step, depth } = next;
    const shown = full || step.kind !== 'other' || step.status === 'error';
    const evaluators = [...new Set(blamed.get(step.id)?.map(({ evaluator }) => evaluator))];
    if (shown) lines.push(...stepLines(step, depth, evaluators, clip));
    for (const child of below(step.id, depth + Number(shown))) stack.push(child);
  }
  if (trace.coverage !== 'complete') {
    lines.push(colors.dim(`  The trajectory is ${trace.coverage}. ${plain(trace.coverage_note ?? '')}`.trimEnd()));
  } else if (lines.length === 0) lines.push(colors.dim('  None.'));
  return lines;
}

/** One attempt in full: its verdicts, what was said, and the steps. */
export function printTrace(root: string, result: Result, attempt: number, body: Body, full: boolean): void {
  const { trace, verdicts, log, served_before } = body;
  const heading = (text: string) => print(`\n${colors.bold(text)}`);
  print(resultLine(root, result));
  if (result.attempts.length > 1) {
    const latency = spreadOf(result.attempts, ({ stats }) => stats.latency_ms);
    const times = latency && [latency.median, latency.min, latency.max].map(formatDuration);
    const marks = result.attempts.map(({ status }) => statusMark(status)).join(' ');
    print(
      `  ${marks}  Showing attempt ${attempt}.${times ? ` Median ${times[0]}, from ${times[1]} to ${times[2]}.` : ''}`,
    );
  }
  if (verdicts.length > 0) heading('Verdicts');
  const passedLast = verdicts.toSorted((a, b) => Number(a.status === 'pass') - Number(b.status === 'pass'));
  for (const verdict of passedLast) printVerdict(root, verdict);

  if (served_before && verdicts.some(({ status }) => status === 'fail')) {
    const advice = 'If the agent keeps state, set isolate: true on the target.';
    print(colors.dim(`  Its worker had just served ${plain(served_before.join(', '))}. ${advice}`));
  }

  heading('Conversation');
  const answer = trace.output === null ? [] : [{ role: 'assistant', content: trace.output }];
  for (const { role, content } of [...trace.conversation, ...answer]) {
    const text = role === 'system' && !full ? oneLine(content, 200) : content;
    print(`  ${colors.dim(role.padEnd(9))} ${indented(text, ' '.repeat(12))}`);
  }
  heading('Steps');
  print(trajectoryLines(trace, verdicts, full).join('\n'));
  if (log) {
    heading('Log');
    print(`  ${indented(log, '  ')}`);
  }
}
