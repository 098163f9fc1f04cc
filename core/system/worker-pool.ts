import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { Environment } from './environment';
import type { Limits } from './limits';
import { describeEnding } from './process-tree';
import { launchOf, type UserFunction } from './workers/launch';
import { Worker, type CallResult } from './workers/worker';

export type { CallResult, Worker };

export interface PoolOptions extends UserFunction {
  /** How a fault names the function, as in "The agent". */
  subject: string;
  /** Further variables for one worker. Its id is unguessable. */
  envFor?: (workerId: string) => Environment;
}

interface Waiter {
  timeoutMs: number;
  serve(worker: Worker | CallResult): void;
}

/** Importing a large framework can take longer than a call may. */
const MIN_LOAD_MS = 60_000;

/**
 * Calls a JavaScript, TypeScript or Python function in worker processes. There are at most as many as there are calls
 * in flight. They are reused, and replaced when one dies or times out.
 */
export class WorkerPool {
  private readonly idle: Worker[] = [];
  private readonly all = new Set<Worker>();
  private readonly waiters = new Set<Waiter>();
  private readonly closing = new AbortController();
  private starting = 0;
  private hasLoaded = false;
  private launch?: ReturnType<typeof launchOf>;

  constructor(private readonly options: PoolOptions) {}

  /** Rejects only on abort. The time limit starts when a worker is ready. */
  async call(args: readonly unknown[], limits: Limits): Promise<CallResult> {
    const worker = await this.acquire(limits);
    if (!(worker instanceof Worker)) return worker;
    return worker.call({ args }, limits).finally(() => this.release(worker));
  }

  /** A worker to keep for several calls and then release, or the fault that kept one from starting. */
  acquire({ timeoutMs, signal }: Limits): Promise<Worker | CallResult> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      for (let worker; (worker = this.idle.pop());) {
        if (worker.usable) return resolve(worker);
        this.all.delete(worker);
      }
      const leave = () => {
        this.waiters.delete(waiter);
        signal.removeEventListener('abort', onAbort);
      };
      const onAbort = () => {
        leave();
        reject(signal.reason as Error);
      };
      const waiter: Waiter = {
        timeoutMs,
        serve(worker) {
          leave();
          resolve(worker);
        },
      };
      setMaxListeners(0, signal);
      signal.addEventListener('abort', onAbort);
      this.waiters.add(waiter);
      this.grow();
    });
  }

  release(worker: Worker): void {
    const [waiter] = this.waiters;
    if (!worker.usable) this.all.delete(worker);
    else if (waiter) waiter.serve(worker);
    else this.idle.push(worker);
  }

  /** In place of `release`, for a worker that is to serve nobody else. It runs its exit handlers, and is ended. */
  retire(worker: Worker): void {
    void worker.close().then(() => this.all.delete(worker));
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.all].map((worker) => (worker.atWork ? worker.stop() : worker.close())));
  }

  /** Few start at once, and a waiter takes whichever worker is free first: quick functions never need many. */
  private grow(): void {
    const [first] = this.waiters;
    while (
      first &&
      !this.closing.signal.aborted &&
      this.starting < Math.min(this.waiters.size, Math.max(2, availableParallelism()))
    ) {
      this.starting += 1;
      void this.start(first.timeoutMs).then((started) => {
        this.starting -= 1;
        if (started instanceof Worker) {
          this.hasLoaded = true;
          this.release(started);
        } else {
          // A file that has never loaded fails everyone who waits, so that a slow failure is not suffered by each in turn.
          for (const waiter of [...this.waiters].slice(0, this.hasLoaded ? 1 : undefined)) waiter.serve(started);
        }
        this.grow();
      });
    }
  }

  private async start(timeoutMs: number): Promise<Worker | CallResult> {
    const { cwd, file, language, subject, envFor } = this.options;
    const failed = (fault: string) => ({ fault, log: '', elapsedMs: 0 });
    if (!existsSync(file)) return failed(`${subject} could not be loaded: there is no file ${file}.`);
    const { argv, env } = (this.launch ??= launchOf(this.options));
    const { signal } = this.closing;
    try {
      signal.throwIfAborted();
      const id = randomUUID();
      const usesStandardStreams = language === 'python';
      const worker = new Worker({ id, argv, cwd, env: { ...env, ...envFor?.(id) }, subject, usesStandardStreams });
      this.all.add(worker);
      const fault = await worker.loaded({ timeoutMs: Math.max(timeoutMs, MIN_LOAD_MS), signal });
      if (fault) this.all.delete(worker);
      return fault ?? worker;
    } catch (error) {
      return failed(describeEnding(subject, argv[0] ?? '', { error }));
    }
  }
}
