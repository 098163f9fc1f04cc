import type { Planned } from '../store/records';
import { gradingFingerprint, inputsFingerprint } from '../suite/case-fingerprint';
import { turnsOf, type Case, type MatrixEntry, type Suite } from '../suite/suite';
import { fingerprint } from '../system/fingerprint';
import { keyOf } from '../trace/result-key';
import { previewQuestion } from './record';
import type { Redactor } from './redactor';
import type { Selectable } from './selection';

/** One case in one matrix entry. */
export interface Work {
  key: Selectable;
  suite: Suite;
  case: Case;
  entry: MatrixEntry | null;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function workOf(suites: readonly Suite[]): Work[] {
  return suites.flatMap((suite) =>
    suite.cases.flatMap((each) =>
      (suite.matrix.length > 0 ? suite.matrix : [null]).map((entry) => {
        const { traits, tags } = each.metadata;
        return {
          key: { suite: suite.file, case: each.id, config: entry?.name ?? null, traits, tags },
          suite,
          case: each,
          entry,
        };
      }),
    ),
  );
}

export function workByKey(suites: readonly Suite[]): Map<string, Work> {
  return new Map(workOf(suites).map((work) => [keyOf(work.key), work]));
}

export function plannedOf(work: Work, redactor: Redactor, repeats = work.suite.repeats): Planned {
  const { inputs, grading, metadata, at } = work.case;
  return {
    ...work.key,
    repeats,
    pass_if: work.suite.passIf,
    line: at.line,
    question: previewQuestion(turnsOf(inputs)[0] ?? JSON.stringify(redactor.json(inputs)), redactor),
    inputs_fingerprint: inputsFingerprint(inputs),
    grading_fingerprint: gradingFingerprint(grading),
    distractors: metadata.distractors,
    source: metadata.source,
  };
}

/** Results are dealt out in turn, which spreads slow suites evenly and lets a merge restore the order. */
export function inShard<Item>(items: readonly Item[], { index, count }: Shard): Item[] {
  return items.filter((_, position) => position % count === index - 1);
}

/** Undefined where all that could be selected was. */
export function selectionFingerprint(selected: readonly { planned: Planned }[], available: number): string | undefined {
  return selected.length < available ? fingerprint(selected.map(({ planned }) => keyOf(planned))) : undefined;
}

/** Equal on every machine that runs the same selection of the same files, whatever its environment holds. */
export function planFingerprint(suites: readonly Suite[], plan: readonly Planned[]): string {
  return fingerprint([
    suites.map((suite) => [suite.file, suite.target?.settings, suite.grading.judge, suite.matrix]),
    plan.map((each) => [keyOf(each), each.repeats, each.pass_if, each.inputs_fingerprint, each.grading_fingerprint]),
  ]);
}
