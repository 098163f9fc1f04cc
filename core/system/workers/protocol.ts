import type { Json } from '../../util/json';

/**
 * A worker is started with a file and a function's name. It writes one line when the function is loaded, then one for
 * each line that it reads, which holds the arguments of a call as a JSON list.
 */
export interface WorkerReply {
  value?: Json;
  /** What went wrong, as the rest of a sentence about the function: "threw TypeError: ...". */
  fault?: string;
  /** The time inside the function. */
  ms?: number;
}

/** Node cannot move its stdout, so a JavaScript worker talks on a descriptor of its own. */
export const CHANNEL = 3;

/** Set in a worker's environment where the spans of a call must be sent before its reply. */
export const FLUSH_SPANS = 'CASETRACE_FLUSH_SPANS';
