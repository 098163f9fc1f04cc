import { lookupsOf } from '../evaluators/missing-facts';
import { entriesOf } from '../insight/review/calibration';
import { sourceOf, type Sampling } from '../insight/review/queue';
import { itemsOf, type Item, type MarkChange, type TriageChange } from '../insight/review/reviewed';
import { formatVerdict } from '../insight/wording';
import type { Entry, EntryOf, Mark } from '../store/review-records';
import type { ReviewStore } from '../store/review-store';
import { questionOf } from '../trace/queries';
import { labelOf } from '../trace/result-key';
import type { Trace } from '../trace/trace';
import type { Verdict } from '../trace/verdict';
import { UserError } from '../util/errors';
import { truncate } from '../util/format';
import { didYouMean } from '../util/suggest';
import { entryId, itemDigest, subjectOf, timeAfter, type Reviewable } from './identity';
import { failureLabelsOf, gradedBy, suiteRecordOf } from './labels';
import { redactNote, type NoteAccess } from './notes';

const EXCERPT = 500;
/** In characters. A larger trace would weigh on every clone, so it stays on this machine unless it is shared. */
const LARGEST_COMMITTED_TRACE = 500_000;

export interface ReviewChange {
  triage?: TriageChange;
  marks?: MarkChange[];
  /** The marks were chosen with the judge's verdicts hidden. */
  blind?: boolean;
  /** That of the queue that the reviewer is working through. */
  sampling?: Sampling;
  /** Commits the text of a production trace, that of its earlier reviews included. */
  share?: boolean;
}

function aboutOf({ attempt: { suite, case: id, config, attempt }, body: { trace } }: Reviewable) {
  const answer = trace.output && truncate(trace.output, EXCERPT);
  return { suite, case: id, config, attempt, question: truncate(questionOf(trace), EXCERPT), answer };
}

const tidyNote = (note: string | undefined, held: string | undefined) =>
  note === undefined ? held : note.trim() || undefined;

function triageEntry(target: Reviewable, change: TriageChange, earlier: Entry[]): EntryOf<'triage'> {
  const { run, attempt } = target;
  const [held] = entriesOf(earlier, 'triage');
  const { route = held?.route, label = held?.label } = change;
  const known = Object.keys(failureLabelsOf(run, attempt));
  if (label != null && label !== held?.label && !known.includes(label)) {
    const advice = didYouMean(label, known) || ` The labels are ${known.join(', ')}.`;
    throw new UserError(
      `"${label}" is not a failure label.${advice} To add one, declare it under failure_labels and grade the run again.`,
    );
  }
  const subject = subjectOf(target);
  const result = run.results.find(({ attempts }) => attempts.includes(attempt));
  const failed = attempt.verdicts.filter(({ status }) => status === 'fail' || status === 'error').map(formatVerdict);
  return {
    ...{ id: entryId(subject.trace, 'triage'), kind: 'triage', route: route ?? undefined, label: label ?? undefined },
    ...{ note: tidyNote(change.note, held?.note), at: timeAfter(earlier), ...subject },
    text: { ...aboutOf(target), traits: result?.traits ?? [], failed },
  };
}

/** The evaluator's settings, read back from its verdict, since its suite may have changed or gone. */
function askedFor({ evaluator, threshold, findings = [] }: Verdict): NonNullable<Mark['text']>['asked'] {
  if (threshold === undefined || (evaluator === 'correctness' && findings.length === 0)) return undefined;
  if (findings[0]?.pattern === 'criterion') {
    const criteria = Object.fromEntries(findings.map(({ id, text }) => [id, text]));
    return { key: 'rubric', options: { name: evaluator, criteria, threshold }, assertions: [] };
  }
  const assertions = findings.map(({ text, pattern }) => ({ text, forbidden: pattern === 'forbidden' }));
  return { key: evaluator, options: { threshold }, assertions };
}

function findItem({ attempt, body }: Reviewable, { evaluator, finding }: MarkChange): Item {
  const item = itemsOf(body.verdicts).find(
    (each) => each.verdict.evaluator === evaluator && each.finding?.id === finding,
  );
  if (item) return item;
  throw new UserError(`No judge decided ${finding ?? evaluator} in this attempt of ${labelOf(attempt)}.`);
}

function markEntry(
  target: Reviewable,
  change: MarkChange,
  how: Pick<Mark, 'source' | 'blind'>,
  earlier: Entry[],
): Mark {
  const { run, attempt, body } = target;
  const found = findItem(target, change);
  const { verdict, finding, judge } = found;
  const subject = subjectOf(target);
  const item = itemDigest(found);
  const request = body.exchanges?.find(({ evaluator }) => evaluator === verdict.evaluator)?.request;
  const judge_model = (request as { model?: string } | undefined)?.model ?? suiteRecordOf(run, attempt)?.judge_model;
  // The judge's verdict is part of the id, so that no later mark can take its place.
  const id = entryId(subject.trace, 'mark', item, judge, judge_model);
  const held = entriesOf(earlier, 'mark').find((mark) => mark.id === id);
  const { reason, evidence = [] } = finding ?? verdict;
  return {
    ...{ id, kind: 'mark', evaluator: verdict.evaluator, finding: finding?.id, pattern: finding?.pattern },
    ...{ human: change.human, judge, judge_model, note: tidyNote(change.note, held?.note) },
    source: held?.source === 'sample' ? held.source : how.source,
    blind: (held?.human === change.human ? held.blind : how.blind) || undefined,
    ...{ answer_length: body.trace.output?.length ?? 0, graded_by: gradedBy(run, attempt) },
    ...{ at: timeAfter(earlier), ...subject, item },
    text: {
      ...{ ...aboutOf(target), assertion: finding?.text, reason },
      ...{ quotes: evidence.flatMap(({ quote }) => quote ?? []), asked: askedFor(verdict) },
    },
  };
}

/** All that a judge is shown or that decides whether its verdict stands. Other steps stay only to keep the numbering. */
function asJudged(trace: Trace): Trace {
  const { version, conversation, output, coverage, coverage_note, blind_to, redacted } = trace;
  const shown = new Set(lookupsOf(trace));
  const steps = trace.steps.map((step) => {
    const { id, parent, kind, name, status, input, output, error, turn } = step;
    return { id, parent, kind, name, status, ...(shown.has(step) && { input, output, error, turn }) };
  });
  return { version, conversation, output, steps, coverage, coverage_note, blind_to, redacted };
}

function traceEntry(target: Reviewable): EntryOf<'trace'> {
  const subject = subjectOf(target);
  const text = { inputs: target.body.case?.inputs ?? {}, trace: asJudged(target.body.trace) };
  // Dated by its run, so that two branches that review one run write the very same line.
  return { id: entryId(subject.trace, 'trace'), kind: 'trace', at: target.run.header.created_at, ...subject, text };
}

/** Saves a triage, marks or both. The run itself is never touched. */
export function recordReview(store: ReviewStore, target: Reviewable, change: ReviewChange, access: NoteAccess): void {
  const { blind, sampling = {}, share = false } = change;
  const clean = <Change extends { note?: string }>(each: Change): Change =>
    each.note
      ? { ...each, note: redactNote(each.note, store.root, gradedBy(target.run, target.attempt), access) }
      : each;
  const triage = change.triage && clean(change.triage);
  const marks = change.marks?.map(clean) ?? [];
  const { trace } = subjectOf(target);
  const source = marks.length > 0 ? sourceOf(target.run, target.attempt, sampling) : 'picked';
  store.update(({ entries, shared }) => {
    const earlier = entries.filter((entry) => entry.trace === trace);
    const isPrivate = target.run.header.imported === true && !share && !shared.has(trace);
    const decided: (Mark | EntryOf<'triage'>)[] = [
      ...(share ? [...entriesOf(earlier, 'triage'), ...entriesOf(earlier, 'mark')] : []).map((entry) => ({
        ...entry,
        at: new Date(Date.parse(entry.at) + 1).toISOString(),
      })),
      ...(triage ? [triageEntry(target, triage, earlier)] : []),
      ...marks.map((mark) => markEntry(target, mark, { source, blind }, earlier)),
    ];
    const latest = [...new Map(decided.map((entry) => [entry.id, entry])).values()];
    const evidence = latest.some(({ kind }) => kind === 'mark') ? [traceEntry(target)] : [];
    if (isPrivate) {
      return { shared: latest.map((entry) => ({ ...entry, text: undefined })), local: [...latest, ...evidence] };
    }
    const fits = share || JSON.stringify(evidence).length <= LARGEST_COMMITTED_TRACE;
    return fits ? { shared: [...latest, ...evidence] } : { shared: latest, local: evidence };
  });
}
