import type { NoteAccess } from '../../core/review/notes';
import { recordReview, type ReviewChange } from '../../core/review/record';
import { answerQuery } from '../../webview/protocol/queries';
import type { TraceRef } from '../../webview/protocol/routes';
import { findBody, findResult } from '../../webview/protocol/source';
import { RUNS_VIEW_CALLS } from '../runs-view/reads';
import type { StoreSource } from './store-source';

/** All that the panel and the Runs view ask of a project's store. It runs in the thread of `store-thread.entry.ts`. */
export const STORE_CALLS = {
  ...RUNS_VIEW_CALLS,
  query: answerQuery,
  refresh: (source: StoreSource) => source.refresh(),
  runId: (source: StoreSource, run: string) => source.run(run).header.id,
  result: (source: StoreSource, ref: TraceRef) => findResult(source, ref).result,
  verdict: (source: StoreSource, ref: TraceRef, index: number) => findBody(source, ref).verdicts[index],
  step: (source: StoreSource, ref: TraceRef, id: number) =>
    findBody(source, ref).trace.steps.find((step) => step.id === id),
  review: (source: StoreSource, ref: TraceRef, change: ReviewChange, storedKeys: NoteAccess['storedKeys']) =>
    recordReview(source.reviewStore, source.reviewable(ref), change, { env: process.env, storedKeys }),
};

export type CallName = keyof typeof STORE_CALLS;
export type ArgumentsOf<Name extends CallName> =
  Parameters<(typeof STORE_CALLS)[Name]> extends [unknown, ...infer Rest] ? Rest : never;
export type ValueOf<Name extends CallName> = ReturnType<(typeof STORE_CALLS)[Name]>;

/** With `forget`, the thread lets go of what it has read. */
export type ToThread = { id: number; root: string; name: CallName; args: unknown[] } | 'forget';
/** A fault with a `stack` is ours; one without is the user's to mend. */
export type FromThread = { id: number; value?: unknown; fault?: { message: string; stack?: string } };
