import type { Result, Run } from '../store/records';
import { keyOf, labelOf } from '../trace/result-key';
import { formatCount, formatPercent, listed, oneLine, plural } from '../util/format';
import { compareRuns, type Change, type ChangeKind } from './compare';
import { knownRate } from './results';
import { asItIs, formatPasses, type Quote } from './wording';

export interface Gates {
  minPassRate?: number;
  baseline?: Run;
}

export interface GateResult {
  gate: 'min_pass_rate' | 'baseline' | 'intact';
  held: boolean;
  message: string;
}

const NAMED_LOSSES = 5;

/** Empty where no gate is set. */
export function checkGates(run: Run, { minPassRate, baseline }: Gates, quote: Quote = asItIs): GateResult[] {
  const results: GateResult[] = [];
  if (minPassRate !== undefined) results.push(checkPassRate(run, minPassRate));
  if (baseline) results.push(checkBaseline(run, baseline, quote));
  const damaged = [run, baseline].find((each) => each?.damage.length);
  // A lost line could have been a failure, or a pass in the baseline.
  if (damaged && results.length > 0) {
    const message = `No gate can hold, because run ${quote(damaged.header.id)} is damaged. ${damaged.damage[0]}`;
    results.push({ gate: 'intact', held: false, message });
  }
  return results;
}

function checkPassRate({ summary }: Run, minimum: number): GateResult {
  const held = summary.pass_rate !== null && summary.pass_rate >= minimum;
  const exact = (share: number) => `${Number((share * 100).toFixed(4))}%`;
  const share = summary.pass_rate ?? 0;
  // Rounding must not carry the rate across the minimum.
  const rate = `${(Math.abs(share - minimum) < 0.001 ? exact : formatPercent)(share)} (${formatPasses(summary)})`;
  const message = `The pass rate of ${rate} ${held ? 'meets' : 'is below'} the minimum of ${exact(minimum)}.`;
  return { gate: 'min_pass_rate', held, message };
}

/** Unlike the test of significance, the gate counts every pass that is gone, whether to an error or an edit. */
function checkBaseline(run: Run, baseline: Run, quote: Quote): GateResult {
  const { paired, changes } = compareRuns({ run: baseline }, { run });
  const gate = 'baseline';
  const id = quote(baseline.header.id);
  if (paired === 0) {
    return { gate, held: false, message: `The baseline ${id} has none of these results, so it proves nothing.` };
  }
  const renamed = renamedPasses(run, baseline, changes);
  const lost = changes.filter(
    (change) =>
      (change.before?.status === 'pass' || renamed.has(keyOf(change))) &&
      change.after &&
      change.after.status !== 'pass',
  );
  if (lost.length > 0) {
    const names = listed(
      lost.map((change) => describeLoss(change, quote)),
      NAMED_LOSSES,
    );
    const count = plural(lost.length, 'result no longer passes', 'results no longer pass');
    return { gate, held: false, message: `Against the baseline ${id}, ${count}: ${names}.` };
  }
  if (knownRate(run.summary) === null) {
    return { gate, held: false, message: 'Nothing in this run passed or failed, so there is nothing to compare.' };
  }
  const fresh = changes.filter(({ kind, after }) => kind === 'added' && after?.status !== 'pass').length;
  const absent = changes.filter(({ kind }) => kind === 'removed').length;
  const sentences = [
    `Nothing regressed against the baseline ${id}.`,
    fresh > 0 && `${plural(fresh, 'new result does', 'new results do')} not pass.`,
    absent > 0 && `This run lacks ${formatCount(absent)} of the baseline's results.`,
  ];
  return { gate, held: true, message: sentences.filter(Boolean).join(' ') };
}

/** The keys of new results that ask what a pass of the baseline asked, under an id that is now gone. */
function renamedPasses(run: Run, baseline: Run, changes: Change[]): Set<string> {
  const resultsThatWere = (kind: ChangeKind, { results }: Run) => {
    const keys = new Set(changes.filter((change) => change.kind === kind).map(keyOf));
    return results.filter((result) => result.inputs_fingerprint !== undefined && keys.has(keyOf(result)));
  };
  const question = ({ config, inputs_fingerprint }: Result) => JSON.stringify([config, inputs_fingerprint]);
  const passed = new Set(
    resultsThatWere('removed', baseline)
      .filter(({ status }) => status === 'pass')
      .map(question),
  );
  return new Set(
    resultsThatWere('added', run)
      .filter((result) => passed.has(question(result)))
      .map(keyOf),
  );
}

function describeLoss(change: Change, quote: Quote): string {
  const edit = change.kind === 'edited' ? 'edited, ' : change.kind === 'added' ? 'renamed, ' : '';
  const how = `${edit}${change.after?.status}`;
  return `${quote(oneLine(labelOf(change)))} (${how})`;
}
