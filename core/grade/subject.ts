import type { Grading } from '../evaluators/grading';
import type { CaseMetadata, Inputs } from '../suite/suite';
import type { Environment } from '../system/process-tree';
import type { Trace } from '../trace/trace';

/** A case, or what stands in for one where a trace has none. */
export interface Subject {
  id: string;
  inputs: Inputs;
  metadata?: CaseMetadata;
  grading: Grading;
}

export interface Surroundings {
  env: Environment;
  signal: AbortSignal;
}

/** One trace that is being graded. */
export interface Attempt extends Surroundings {
  subject: Subject;
  trace: Trace;
}
