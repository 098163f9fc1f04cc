import type { Json } from '../../util/json';

/**
 * A worker is started with a file and a function's name. It writes one line when the function is loaded, then one for
 * each call that it reads.
 */
export interface WorkerCall {
  args: readonly unknown[];
  /** Where the work of this call is to report, if it is captured. */
  address?: string;
}

export interface WorkerReply {
  value?: Json;
  /** What went wrong, as the rest of a sentence about the function: "threw TypeError: ...". */
  fault?: string;
  /** The time inside the function. */
  ms?: number;
  /** After a captured call: a timer, thread or connection could still set off more work. */
  busy?: boolean;
}

/** Node cannot move its stdout, so a JavaScript worker talks on a descriptor of its own. */
export const CHANNEL = 3;

/** In the environment of a worker whose calls are captured: the address that it is loaded with. */
export const ADDRESS = 'CASETRACE_ADDRESS';

/** Set in a worker's environment where the spans of a call must be sent before its reply. */
export const FLUSH_SPANS = 'CASETRACE_FLUSH_SPANS';

/** How long a captured call's work may go on after its function has returned. */
export const LINGER_MS = 1000;

/** An address is PROCESS.ATTEMPT, each part unguessable. A process that serves only one attempt needs no second part. */
export function processOf(address: string): string {
  return address.replace(/\..*/, '');
}
