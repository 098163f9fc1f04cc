import { lookupsOf } from '../evaluators/missing-facts';
import type { Item } from '../insight/review/reviewed';
import type { Attempt, Body, Run } from '../store/records';
import { REVIEW_VERSION, type Entry } from '../store/review-records';
import { fingerprint } from '../system/fingerprint';
import { keyOf, type ResultKey } from '../trace/result-key';

/** A stored attempt, with all that a review of it needs. */
export interface Reviewable {
  run: Run;
  attempt: Attempt;
  body: Body;
}

export const resultDigest = (key: ResultKey) => fingerprint(keyOf(key));

/** It leaves out times, tokens and verdicts, so that a review holds after a re-grade, or a run that went the same way. */
export function traceDigest(key: ResultKey, { trace, case: asked }: Body): string {
  const lookups = lookupsOf(trace).map(({ name, input, output, error }) => [name, input, output, error]);
  return fingerprint([keyOf(key), asked?.inputs, trace.conversation, lookups, trace.output, trace.error]);
}

/** An assertion goes by its words and not its place, so that a reworded one is reviewed afresh and a moved one is not. */
export function itemDigest({ verdict, finding }: Item): string {
  const findings = finding ? [finding] : (verdict.findings ?? []);
  return fingerprint([verdict.evaluator, !finding, findings.map(({ pattern, text }) => `${pattern} ${text}`).sort()]);
}

/** A time that is later than that of the entries to be replaced, even where a colleague's clock runs ahead. */
export function timeAfter(entries: readonly Entry[]): string {
  return new Date(entries.reduce((time, { at }) => Math.max(time, Date.parse(at) + 1), Date.now())).toISOString();
}

/** The fields that every entry about an attempt has, but for its id and time. */
export function subjectOf({ run, attempt, body }: Reviewable) {
  return {
    v: REVIEW_VERSION,
    trace: traceDigest(attempt, body),
    result: resultDigest(attempt),
    run: run.header.id,
  } as const;
}

/** Ids start alike for one trace, so that its lines lie together in the file. */
export function entryId(trace: string, kind: Entry['kind'], ...parts: unknown[]): string {
  return parts.length === 0 ? `${trace}-${kind}` : `${trace}-${kind}-${fingerprint(parts)}`;
}
