import { createContext } from 'preact';
import { useContext, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Evidence } from '../../core/trace/verdict';
import { asText } from '../../core/util/json';
import type { TraceRef } from '../protocol/routes';
import { host } from '../shell/connection';
import { useRemembered } from '../shell/navigation';
import { useQuery } from '../shell/use-query';
import { citationsOf, type Citation } from './data/citations';
import type { Digest } from './data/digest';
import type { Flag } from './data/flags';
import type { Heading } from './data/heading';
import type { StepRow } from './data/outline';

export type View = 'steps' | 'conversation' | 'spending' | 'log' | 'details';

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
  searchText: string;
  setSearchText: (text: string) => void;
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

const NO_FLAGS: Flag[] = [];

export function useNewInspection(ref: TraceRef, heading: Heading, digest: Digest, asked?: number): Inspection {
  const [view, setView] = useRemembered<View>('view', 'steps');
  const [searchText, setSearchText] = useRemembered('search', '');
  const [step, setStep] = useRemembered('step', asked ?? digest.openingStep);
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
    searchText,
    setSearchText,
    step,
    selectStep(id) {
      setStep(id);
      setPointed(undefined);
    },
    pointed,
    reveal(evidence) {
      setSearchText('');
      if (evidence.step !== undefined) {
        setStep(evidence.step);
        setView('steps');
      } else if (!isInAnswer(digest, evidence)) setView('conversation');
      setPointed({ ...evidence });
    },
  };
}

/** Evidence with no step is in the answer or in the conversation. */
export function isInAnswer({ answer, turns }: Digest, { step, turn = turns, quote = '' }: Evidence): boolean {
  if (step !== undefined || turn !== turns || answer === undefined) return false;
  return answer.window !== undefined || asText(answer.value).includes(quote);
}
