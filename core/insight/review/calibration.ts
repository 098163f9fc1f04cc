import type { Entry, EntryOf, Mark, Side } from '../../store/review-records';
import { labelOf, type ResultKey } from '../../trace/result-key';
import { groupBy } from '../../util/collections';
import { agreementOf, lengthLeanOf, type Agreement, type LengthLean, type Pair } from './agreement';

/** A person's verdict and a judge's on one thing, from a review or from a row of a spreadsheet. */
export interface Label {
  name: string;
  human: Side;
  /** Null where the judge gave no verdict. */
  judge: Side | null;
  length?: number;
  source?: Mark['source'];
  evaluator?: string;
  pattern?: string;
  judge_model?: string;
  /** It is a verdict as a whole whose assertions have labels too, so the totals would count it twice. */
  redundant?: boolean;
  assertion?: string;
  answer?: string;
  reason?: string;
  note?: string;
  run?: string;
  key?: ResultKey & { attempt: number };
}

export type NamedAgreement = Agreement & { name: string };

export interface Calibration extends Agreement {
  /** Labels that the judge has no verdict for. They are in no figure. */
  unjudged: number;
  /** Only the random sample says how the judge does in general. */
  by_source: Partial<Record<Mark['source'], Agreement>>;
  by_evaluator: NamedAgreement[];
  by_pattern: NamedAgreement[];
  by_judge: NamedAgreement[];
  length_lean: LengthLean | null;
  disagreements: Label[];
}

const WHOLE_VERDICT = 'whole verdict';

export function entriesOf<Kind extends Entry['kind']>(entries: readonly Entry[], kind: Kind): EntryOf<Kind>[] {
  return entries.filter((entry): entry is EntryOf<Kind> => entry.kind === kind);
}

export const itemKey = ({ trace, item }: Pick<Mark, 'trace' | 'item'>) => `${trace} ${item}`;

/** The marks that stand, each with the latest word on its item: branches may have marked it under different judges. */
export function standingMarks(entries: readonly Entry[]): (Mark & { human: Side })[] {
  const oldestFirst = entriesOf(entries, 'mark').sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return [...groupBy(oldestFirst, itemKey).values()].flatMap((marks) => {
    const { human, note } = marks.at(-1) as Mark;
    return human === null ? [] : marks.map((mark) => ({ ...mark, human, note }));
  });
}

/** With `opinions`, they stand in for the judge's verdicts, and items that have none are left out. */
export function labelsOf(entries: readonly Entry[], opinions?: readonly EntryOf<'second_opinion'>[]): Label[] {
  const second = opinions && new Map(opinions.map((opinion) => [itemKey(opinion), opinion]));
  let marks = standingMarks(entries);
  if (second) marks = [...new Map(marks.map((mark) => [itemKey(mark), mark])).values()];
  const verdictKey = ({ trace, evaluator }: Mark) => `${trace} ${evaluator}`;
  const inParts = new Set(marks.filter(({ finding }) => finding !== undefined).map(verdictKey));
  return marks.flatMap((mark) => {
    const said = second ? second.get(itemKey(mark)) : mark;
    if (!said) return [];
    const { text, human, source, evaluator, note, run } = mark;
    return {
      name: text ? labelOf(text) : `production trace ${mark.trace.slice(0, 8)}`,
      ...{ human, judge: said.judge, judge_model: said.judge_model, reason: said.text?.reason },
      ...{ source, evaluator, note, run, length: mark.answer_length, pattern: mark.pattern ?? WHOLE_VERDICT },
      redundant: (mark.finding === undefined && inParts.has(verdictKey(mark))) || undefined,
      assertion: text?.assertion ?? mark.finding,
      answer: text?.answer ?? undefined,
      key: text && { suite: text.suite, case: text.case, config: text.config, attempt: text.attempt },
    };
  });
}

type Judged = Label & Pair;

function split(labels: readonly Judged[], nameOf: (label: Label) => string | undefined): NamedAgreement[] {
  return [...groupBy(labels, nameOf)]
    .flatMap(([name, members]) => (name === undefined ? [] : { name, ...agreementOf(members) }))
    .sort((a, b) => (a.agreement ?? 0) - (b.agreement ?? 0) || b.n - a.n);
}

export function calibrationOf(labels: readonly Label[]): Calibration {
  const judged = labels.filter((label): label is Judged => label.judge !== null);
  const counted = judged.filter(({ redundant }) => !redundant);
  return {
    ...agreementOf(counted),
    unjudged: labels.length - judged.length,
    by_source: Object.fromEntries(split(counted, ({ source }) => source).map(({ name, ...rest }) => [name, rest])),
    by_evaluator: split(counted, ({ evaluator }) => evaluator),
    by_pattern: split(judged, ({ pattern }) => pattern),
    by_judge: split(counted, ({ judge_model }) => judge_model),
    length_lean: lengthLeanOf(counted),
    // A false pass hides a fault, so those come first.
    disagreements: judged
      .filter(({ human, judge }) => human !== judge)
      .sort((a, b) => Number(b.judge === 'pass') - Number(a.judge === 'pass')),
  };
}
