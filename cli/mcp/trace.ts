import * as z from 'zod';
import type { Run } from '../../core/store/records';
import type { Store } from '../../core/store/store';
import { findAttempt } from '../../core/trace/find';
import { labelOf } from '../../core/trace/result-key';
import type { Trace } from '../../core/trace/trace';
import type { Verdict } from '../../core/trace/verdict';
import { UserError } from '../../core/util/errors';
import { formatCount, oneLine, plural, truncate } from '../../core/util/format';
import { pickResult } from '../pick';
import { resultLine } from '../run/print-run';
import { trajectoryLines } from '../run/print-trace';
import { briefVerdict, capped, PAGE } from './replies';

const LINES_PER_PAGE = 120;
const STEP_CHARACTERS = 12_000;
const MOST_MESSAGES = 10;

export const traceInput = z.strictObject({
  case: z.string().describe("The case's id."),
  config: z.string().optional().describe('The matrix entry, shown in brackets after the id.'),
  suite: z.string().optional().describe("The suite's path, where two suites have the id."),
  attempt: z.int().min(1).optional().describe('A repeat. The default is the one that stands for the result.'),
  step: z.int().min(1).optional().describe('Give this step alone, uncut.'),
  page: z.int().min(1).default(1).describe('The page of a long trajectory, or of a long step.'),
});
type Input = z.infer<typeof traceInput>;

function pageOf(length: number, size: number, page: number) {
  const pages = Math.max(1, Math.ceil(length / size));
  if (page > pages) throw new UserError(`There is no page ${page}: the last is ${pages}.`);
  const footer = pages > 1 ? [`Page ${page} of ${formatCount(pages)}.`] : [];
  return { from: (page - 1) * size, to: page * size, footer };
}

function stepInFull(trace: Trace, id: number, page: number): string[] {
  const step = trace.steps.find((each) => each.id === id);
  if (!step) throw new UserError(`There is no step ${id}: the trace has ${plural(trace.steps.length, 'step')}.`);
  const text = JSON.stringify(step);
  const { from, to, footer } = pageOf(text.length, STEP_CHARACTERS, page);
  return [text.slice(from, to), ...footer];
}

function verdictLines(root: string, verdicts: Verdict[]): string[] {
  const passed = verdicts.filter(({ status }) => status === 'pass').map(({ evaluator }) => evaluator);
  const open = verdicts
    .filter(({ status }) => status !== 'pass')
    .flatMap((verdict) => [
      briefVerdict(root, verdict, 600),
      ...(verdict.findings ?? [])
        .filter(({ met }) => !met)
        .map(({ text, verdict: word, reason }) => `    ${word}: ${oneLine(text, 200)} (${oneLine(reason, 300)})`),
    ]);
  return [...capped(open, PAGE), ...(passed.length > 0 ? [`  Passed: ${[...new Set(passed)].join(', ')}`] : [])];
}

function conversationLines({ conversation, output }: Trace): string[] {
  const earlier = conversation.length - MOST_MESSAGES;
  return [
    ...(earlier > 0 ? [`(${plural(earlier, 'earlier message')} left out)`] : []),
    ...conversation.slice(-MOST_MESSAGES).map(({ role, content }) => `${role}: ${oneLine(content, 600)}`),
    `answer: ${output === null ? 'none' : JSON.stringify(truncate(output, 3000))}`,
  ];
}

export function readTrace(input: Input, store: Store, run: Run): string[] {
  const result = pickResult(run, input, { case: 'case', config: 'config', suite: 'suite' });
  const attempt = findAttempt(result, input.attempt);
  if (!attempt) throw new UserError(`${labelOf(result)} has no attempt ${input.attempt ?? 'yet'}.`);
  const { trace, verdicts, log, case: asked } = store.body(run, attempt);
  if (input.step) return stepInFull(trace, input.step, input.page);

  const steps = trajectoryLines(trace, verdicts, false).map((line) => line.replace(/^ {3}/, ''));
  const { from, to, footer } = pageOf(steps.length, LINES_PER_PAGE, input.page);
  const page = ['Steps:', ...steps.slice(from, to), ...footer];
  if (input.page > 1) return page;
  return [
    `${resultLine(store.root, result)}  (attempt ${attempt.attempt}: ${attempt.status})`,
    ...(asked?.goal ? [`goal: ${oneLine(asked.goal, 300)}`] : []),
    ...verdictLines(store.root, verdicts),
    ...conversationLines(trace),
    ...page,
    ...(log ? ['End of the log:', log.slice(-1500).trim()] : []),
  ];
}
