import type { Grading } from '../evaluators/grading';
import type { PassRule } from '../trace/status';
import type { Location } from '../trace/verdict';
import type { JsonObject } from '../util/json';
import type { TargetSettings } from './schema/target';

/** `query` or `turns`, and any further keys, which go to the target as they are. */
export type Inputs = JsonObject & { query?: string; turns?: string[] };

export type MatrixEntry = JsonObject & { name: string };

export interface CaseMetadata {
  traits: string[];
  distractors: string[];
  tags: string[];
  goal?: string;
  source?: string;
  /** The imported trace that the case was made from, as `RUN/TRACE`. */
  from_trace?: string;
}

export interface Case {
  id: string;
  at: Location;
  inputs: Inputs;
  grading: Grading;
  metadata: CaseMetadata;
}

/** A valid suite file with its defaults folded in. `${env:NAME}` is not expanded yet. */
export interface Suite {
  /** Its project path, which is also its identity in results. */
  file: string;
  name: string;
  /** The project path of the casetrace.yaml that gave its defaults. */
  configFile?: string;
  /** Paths in `settings` start from the folder of `at.file`. */
  target?: { settings: TargetSettings; at: Location };
  /** What applies to every case, and so to a trace that has no case. It has no assertions. */
  grading: Grading;
  /** Empty where there is no `run_matrix`. */
  matrix: MatrixEntry[];
  repeats: number;
  passIf: PassRule;
  timeoutMs: number;
  /** Names with their descriptions, the built-in ones included. */
  traits: Record<string, string>;
  distractors: Record<string, string>;
  failureLabels: Record<string, string>;
  /** Tools that pass the conversation to a person. */
  handoffTools: string[];
  cases: Case[];
}

/** What the user says in a case, in order. Empty where the inputs are only structured data. */
export function turnsOf(inputs: Inputs): string[] {
  return inputs.turns ?? (inputs.query === undefined ? [] : [inputs.query]);
}
