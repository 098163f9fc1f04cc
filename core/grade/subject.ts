import type { Grading } from '../evaluators/grading';
import type { CaseMetadata, Inputs } from '../suite/suite';
import type { Environment } from '../system/environment';
import type { Trace } from '../trace/trace';

/** A case, or what stands in for one where a trace has none. */
export interface Subject {
  id: string;
  inputs: Inputs;
  metadata?: CaseMetadata;
  grading: Grading;
}

export interface GradingOptions {
  env: Environment;
  signal: AbortSignal;
}

/** One trace that is being graded. */
export interface GradingTask extends GradingOptions {
  subject: Subject;
  trace: Trace;
}
