import { createContext } from 'preact';
import { useContext, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Evidence, Status, Verdict } from '../../core/trace/verdict';
import { asText } from '../../core/util/json';
import type { TraceRef } from '../protocol/routes';
import { host } from '../shell/connection';
import { useRemembered } from '../shell/navigation';
import { useQuery } from '../shell/use-query';
import type { Digest } from './data/digest';
import type { Flag } from './data/flags';
import type { Heading } from './data/heading';
import type { StepRow } from './data/outline';

export type View = 'steps' | 'conversation' | 'spending' | 'log' | 'details';

/** A verdict, or one of its findings, that points at a step. */
export interface Citation {
  label: string;
  status: Status;
  quote?: string;
  verdict: number;
  finding?: string;
  at?: Verdict['at'];
}

/** One attempt on show, and where the user is in it. Every part of the result page reads it. */
export interface Inspection {
  ref: TraceRef;
  heading: Heading;
  digest: Digest;
  rows: StepRow[];
  flags: Flag[];
  citations: Map<number, Citation[]>;
  view: View;
  setView: (view: View) => void;
  /** The selected step. */
  step: number | undefined;
  selectStep: (id: number) => void;
  /** The evidence that the user last went to. A new object each time, so that going there again scrolls again. */
  pointed: Evidence | undefined;
  reveal: (evidence: Evidence) => void;
}

export const InspectionContext = createContext<Inspection | undefined>(undefined);

export function useInspection(): Inspection {
  const inspection = useContext(InspectionContext);
  if (!inspection) throw new Error('No trace is open.');
  return inspection;
}

/** Whether there is an editor, and a case in a suite for it to run or edit. */
export const isEditable = (heading: Heading) => host.takesIntents && heading.result.line !== undefined;

/** What went wrong comes first, then what is unknown, and what decides nothing comes after what does. */
export function byUrgency(verdicts: readonly Verdict[]): { verdict: Verdict; index: number }[] {
  const rank = ({ status, gate }: Verdict) =>
    status === 'pass' ? 9 : ['fail', 'error', 'ungraded'].indexOf(status) + (gate === false ? 3 : 0);
  return verdicts.map((verdict, index) => ({ verdict, index })).sort((a, b) => rank(a.verdict) - rank(b.verdict));
}

/** The evidence that can be gone to, that of unmet findings first. */
export function evidenceOf({ evidence = [], findings = [] }: Verdict): Evidence[] {
  const unmetFirst = findings.toSorted((a, b) => Number(a.met) - Number(b.met));
  return [...evidence, ...unmetFirst.flatMap((finding) => finding.evidence)].filter((each) => !each.unverified);
}

function citationsOf(verdicts: readonly Verdict[]): Map<number, Citation[]> {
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
  for (const { verdict, index } of byUrgency(verdicts)) {
    const { evaluator, status, at, evidence = [], findings = [] } = verdict;
    add(evidence, { label: evaluator, status, verdict: index, at });
    for (const { id, text, met, pattern, ...finding } of findings) {
      const outcome = met ? 'pass' : pattern === 'bonus' ? 'ungraded' : 'fail';
      add(finding.evidence, { label: text, status: outcome, verdict: index, finding: id, at: finding.at ?? at });
    }
  }
  return byStep;
}

/** The step that best answers "why did this fail?". */
function firstStep({ verdicts, firstRows }: Digest): number | undefined {
  const failed = verdicts.filter(({ status }) => status === 'fail');
  const blamed = failed.flatMap(evidenceOf).find(({ step }) => step !== undefined)?.step;
  const proper = firstRows.filter(({ kind }) => kind !== 'other');
  const row = proper.find((each) => each.failed) ?? proper[0] ?? firstRows[0];
  return blamed ?? row?.id;
}

const NO_FLAGS: Flag[] = [];

export function useNewInspection(ref: TraceRef, heading: Heading, digest: Digest, asked?: number): Inspection {
  const [view, setView] = useRemembered<View>('view', 'steps');
  const [step, setStep] = useRemembered('step', asked ?? firstStep(digest));
  const [pointed, setPointed] = useState<Evidence | undefined>(asked === undefined ? undefined : { step: asked });

  // What reads the whole trace waits until the first rows are on the screen.
  const [painted, setPainted] = useState(false);
  useLayoutEffect(() => void requestAnimationFrame(() => setTimeout(() => setPainted(true))), []);
  const isLong = digest.stepCount > digest.firstRows.length;
  const outline = useQuery('outline', painted && isLong ? ref : undefined, { live: false });
  const flags = useQuery('flags', painted || !isLong ? ref : undefined, { live: false });

  return {
    ref,
    heading,
    digest,
    rows: outline.value ?? digest.firstRows,
    flags: flags.value ?? NO_FLAGS,
    citations: useMemo(() => citationsOf(digest.verdicts), [digest]),
    view,
    setView,
    step,
    selectStep(id) {
      setStep(id);
      setPointed(undefined);
    },
    pointed,
    reveal(evidence) {
      if (evidence.step !== undefined) {
        setStep(evidence.step);
        setView('steps');
      } else if (!isInAnswer(digest, evidence)) setView('conversation');
      setPointed({ ...evidence });
    },
  };
}

/** A quote with no step is from the answer or from the conversation. */
export function isInAnswer({ answer }: Digest, { step, quote = '' }: Evidence): boolean {
  return (
    step === undefined && answer !== undefined && (answer.window !== undefined || asText(answer.value).includes(quote))
  );
}
