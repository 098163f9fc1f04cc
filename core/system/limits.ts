import { setMaxListeners } from 'node:events';
import { formatDuration } from '../util/format';

/** The most that a user's program may send as one reply. */
export const MAX_REPLY_BYTES = 32 * 2 ** 20;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Limits {
  timeoutMs: number;
  /** How much of the time went to earlier work. */
  spentMs?: number;
  signal: AbortSignal;
}

export const TIMED_OUT = Symbol('timed out');

/** Waits for `work` until the time is up, and rejects on abort. Stopping the work is left to the caller. */
export function within<Result>(work: Promise<Result>, limits: Limits): Promise<Result | typeof TIMED_OUT> {
  const { timeoutMs, spentMs = 0, signal } = limits;
  const leftMs = Math.min(MAX_TIMER_MS, Math.max(0, timeoutMs - spentMs));
  return new Promise((resolve, reject) => {
    const end = (settle: () => void) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', onAbort);
      settle();
    };
    const onAbort = () => end(() => reject(signal.reason as Error));
    const timer = setTimeout(() => end(() => resolve(TIMED_OUT)), leftMs);
    // Every attempt in flight listens to the run's one signal.
    setMaxListeners(0, signal);
    signal.addEventListener('abort', onAbort);
    if (signal.aborted) onAbort();
    work.then(
      (result) => end(() => resolve(result)),
      (error: Error) => end(() => reject(error)),
    );
  });
}

export function timedOut(subject: string, { timeoutMs }: Limits): string {
  return `${subject} timed out after ${formatDuration(timeoutMs)}. Raise timeout_ms if it needs longer.`;
}

export function notText(subject: string): string {
  return `${subject} sent a reply that is not UTF-8 text.`;
}

export function tooLarge(subject: string): string {
  return `${subject} sent more than ${MAX_REPLY_BYTES / 2 ** 20} MiB, which is the limit for one reply.`;
}

/** Like `within`, for work that stops when its signal fires. */
export async function cancellable<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  limits: Limits,
): Promise<Result | typeof TIMED_OUT> {
  limits.signal.throwIfAborted();
  const controller = new AbortController();
  let result: Result | typeof TIMED_OUT = TIMED_OUT;
  try {
    return (result = await within(work(controller.signal), limits));
  } finally {
    if (result === TIMED_OUT) controller.abort();
  }
}
