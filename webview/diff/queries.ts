import * as z from 'zod';
import { whenRan } from '../../core/trace/run-time';
import type { Attempt, Result, RunHeader } from '../../core/store/records';
import type { Step } from '../../core/trace/trace';
import type { Status } from '../../core/trace/verdict';
import { truncate } from '../../core/util/format';
import { canonicalJson, tryParseJson, type Json } from '../../core/util/json';
import { defineQuery } from '../protocol/query';
import { refOf, traceRefSchema, type TraceRef } from '../protocol/routes';
import { findBody, findResult, type DataSource } from '../protocol/source';
import { unpacked } from '../content/unpacked';
import { rowOf } from '../result/data/outline';
import { stepOf } from '../result/data/places';
import { alignSteps, firstDivergence } from './align';
import { changedVerdicts } from './verdicts';

const MAX_CHOICES = 60;
export const COMPARED_LENGTH = 50_000;

/** A stored attempt of the case, as the pickers list it. */
export interface Choice {
  ref: TraceRef;
  status: Status;
  ran_at: string;
  regraded: boolean;
  repeated: boolean;
}

export const isSameTrace = (a: TraceRef, b: TraceRef) => canonicalJson(a) === canonicalJson(b);

function choiceOf({ run, result, attempt }: { run: { header: RunHeader }; result: Result; attempt?: Attempt }): Choice {
  const { header } = run;
  const own = attempt ?? result;
  return {
    ref: refOf(header.id, own),
    status: own.status,
    ran_at: whenRan(header),
    regraded: header.kind === 'grade',
    repeated: result.attempts.length > 1,
  };
}

/** Lower is better: for a failure, the last pass of the same matrix entry before it, and for a pass, the trace before. */
function distance(choice: Choice, next: Choice): number {
  const unhelpful = next.status !== 'pass' && choice.status !== 'pass';
  return (
    4 * Number(unhelpful) + 2 * Number(choice.ran_at > next.ran_at) + Number(choice.ref.config !== next.ref.config)
  );
}

/** The case's newest traces, and the one that is best set against `next`, however old. */
function pastOf(source: DataSource, next: Choice): { choices: Choice[]; best?: Choice } {
  const choices: Choice[] = [];
  let best: Choice | undefined;
  for (const { run, result } of source.history(next.ref.suite, next.ref.case)) {
    for (const attempt of result.attempts) {
      const choice = choiceOf({ run, result, attempt });
      if (choices.length < MAX_CHOICES) choices.push(choice);
      if (!isSameTrace(choice.ref, next.ref) && (!best || distance(choice, next) < distance(best, next))) best = choice;
    }
    if (choices.length === MAX_CHOICES && best && distance(best, next) === 0) break;
  }
  return { choices, best };
}

/** Two texts to compare. Where they are long, what they share at the start is dropped so that the difference shows. */
function compared(base: string, next: string) {
  const cut = Math.max(base.length, next.length) > COMPARED_LENGTH;
  let shared = 0;
  if (cut && base !== next) while (base[shared] === next[shared]) shared++;
  const part = (text: string) => truncate(text.slice(Math.max(0, shared - 200)), COMPARED_LENGTH);
  return { base: part(base), next: part(next), same: base === next, cut };
}
export type Compared = ReturnType<typeof compared>;

/** One field a line and keys in order, so that only what differs is marked. */
function lines(packed: Json | undefined): string {
  const value = unpacked(packed ?? '');
  return typeof value === 'string' ? value : JSON.stringify(tryParseJson(canonicalJson(value)), null, 2);
}

function sideOf(source: DataSource, ref: TraceRef) {
  const { result, attempt } = findResult(source, ref);
  return { result, stats: attempt?.stats, body: findBody(source, ref) };
}

const sides = z.object({ base: traceRefSchema, next: traceRefSchema });

export const diffQueries = {
  diffChoices: defineQuery(sides.partial({ base: true }), (source, refs) => {
    const next = choiceOf(findResult(source, refs.next));
    const { choices, best } = pastOf(source, next);
    const base = refs.base ? choiceOf(findResult(source, refs.base)) : best;
    const unlisted = [next, base ?? []].flat().filter(({ ref }) => !choices.some((each) => isSameTrace(each.ref, ref)));
    return { base, next, choices: [...choices, ...unlisted] };
  }),

  diff: defineQuery(sides, (source, refs) => {
    const [base, next] = [sideOf(source, refs.base), sideOf(source, refs.next)];
    const [before, after] = [base.body.trace, next.body.trace];
    // With one trajectory unknown, every step of the other would pass for a difference.
    const unknown = [before, after].some(({ coverage }) => coverage === 'unknown');
    const pairs = unknown ? [] : alignSteps(before.steps, after.steps);
    const differs = (field: 'inputs_fingerprint' | 'grading_fingerprint') => base.result[field] !== next.result[field];
    return {
      edited: differs('inputs_fingerprint') ? 'inputs' : differs('grading_fingerprint') ? 'grading' : undefined,
      unknown,
      partial: [before, after].some(({ coverage }) => coverage === 'partial'),
      stats: { base: base.stats, next: next.stats },
      verdicts: changedVerdicts(base.body.verdicts, next.body.verdicts, differs('grading_fingerprint')),
      answer: compared(before.output ?? '', after.output ?? ''),
      pairs: pairs.map((each) => ({
        change: each.change,
        base: each.base && rowOf(each.base),
        next: each.next && rowOf(each.next),
      })),
      divergence: firstDivergence(pairs),
    };
  }),

  diffStep: defineQuery(
    sides.extend({ baseStep: z.number().optional(), nextStep: z.number().optional() }),
    (source, params) => {
      const find = (ref: TraceRef, id: number | undefined) =>
        id === undefined ? undefined : stepOf(findBody(source, ref), id);
      const [base, next] = [find(params.base, params.baseStep), find(params.next, params.nextStep)];
      const outcome = (step: Step | undefined) => [step?.error, lines(step?.output)].filter(Boolean).join('\n');
      return {
        input: compared(lines(base?.input), lines(next?.input)),
        output: compared(outcome(base), outcome(next)),
      };
    },
  ),
};
