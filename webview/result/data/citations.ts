import { findingStatus } from '../../../core/evaluators/assertion-patterns';
import type { Evidence, Status, Verdict } from '../../../core/trace/verdict';

/** A verdict, or one of its findings, that points at a step. */
export interface Citation {
  label: string;
  status: Status;
  quote?: string;
  verdict: number;
  finding?: string;
  at?: Verdict['at'];
}

/** What went wrong comes first, then what is unknown, and what decides nothing comes after what does. */
export function inReadingOrder(verdicts: readonly Verdict[]): { verdict: Verdict; index: number }[] {
  const rank = ({ status, gate }: Verdict) =>
    status === 'pass' ? 9 : ['fail', 'error', 'ungraded'].indexOf(status) + (gate === false ? 3 : 0);
  return verdicts.map((verdict, index) => ({ verdict, index })).sort((a, b) => rank(a.verdict) - rank(b.verdict));
}

/** The evidence that can be gone to, that of unmet findings first. */
export function evidenceOf({ evidence = [], findings = [] }: Verdict): Evidence[] {
  const unmetFirst = findings.toSorted((a, b) => Number(a.met) - Number(b.met));
  return [...evidence, ...unmetFirst.flatMap((finding) => finding.evidence)].filter((each) => !each.unverified);
}

export function citationsOf(verdicts: readonly Verdict[]): Map<number, Citation[]> {
  const byStep = new Map<number, Citation[]>();
  const add = (evidence: readonly Evidence[], citation: Citation) => {
    for (const { step, quote } of evidence) {
      if (step === undefined) continue;
      const known = byStep.get(step) ?? [];
      const repeated = known.some(
        ({ verdict, finding }) => verdict === citation.verdict && finding === citation.finding,
      );
      if (!repeated) byStep.set(step, [...known, { ...citation, quote }]);
    }
  };
  for (const { verdict, index } of inReadingOrder(verdicts)) {
    const { evaluator, status, at, evidence = [], findings = [] } = verdict;
    const cited = new Set(findings.flatMap((finding) => finding.evidence.map(({ step }) => step)));
    // A finding says more about a step than the verdict that it is part of.
    const own = evidence.filter(({ step }) => !cited.has(step));
    add(own, { label: evaluator, status, verdict: index, at });
    for (const { id, text, ...finding } of findings) {
      const outcome = findingStatus(finding);
      add(finding.evidence, { label: text, status: outcome, verdict: index, finding: id, at: finding.at ?? at });
    }
  }
  return byStep;
}
