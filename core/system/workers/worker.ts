import type { Readable, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { isObject, tryParseJson, type Json } from '../../util/json';
import { MAX_REPLY_BYTES, TIMED_OUT, timedOut, tooLarge, within, type Limits } from '../limits';
import { Log, withEndOfLog } from '../log';
import { describeEnding, ProcessTree, type Place } from '../process-tree';
import { CHANNEL, type WorkerCall, type WorkerReply } from './protocol';

export interface CallResult {
  /** Absent where the function returned nothing. */
  value?: Json;
  /** Why there is no value: the function threw or timed out, or its process died. */
  fault?: string;
  /** What it printed, on stdout or stderr. */
  log: string;
  /** The time inside the function, without the start of its process. */
  elapsedMs: number;
  busy?: WorkerReply['busy'];
}

export interface WorkerSetup extends Place {
  id: string;
  argv: string[];
  usesStandardStreams: boolean;
  subject: string;
}

const NEWLINE = 10;
const EXIT_GRACE_MS = 1000;

/** One process that holds a user's function and serves one call at a time. */
export class Worker {
  readonly id: string;
  private readonly subject: string;
  private readonly tree: ProcessTree;
  private readonly requests: Writable | null;
  private readonly log = new Log();
  /** Why it can serve no more calls. */
  private fault?: string;
  private onLine?: (line?: string) => void;

  constructor({ id, argv, usesStandardStreams, subject, ...place }: WorkerSetup) {
    this.id = id;
    this.subject = subject;
    this.tree = new ProcessTree(argv, place, usesStandardStreams ? 'pipe' : ['ignore', 'pipe', 'pipe', 'pipe']);
    const { stdin, stdout, stderr, stdio } = this.tree.child;
    this.requests = usesStandardStreams ? stdin : (stdio[CHANNEL] as Writable);
    this.readLines(usesStandardStreams ? stdout : (stdio[CHANNEL] as Readable));
    this.log.follow(stderr);
    if (!usesStandardStreams) this.log.follow(stdout);
    void this.tree.ended.then((ending) => this.fail(describeEnding(subject, argv[0] ?? '', ending)));
  }

  get usable(): boolean {
    return this.fault === undefined && this.tree.running;
  }

  /** Loading, or in a call. */
  get atWork(): boolean {
    return this.onLine !== undefined;
  }

  /** Settles once the function is loaded. What loading printed stays for the first call's log. */
  async loaded(limits: Limits): Promise<CallResult | undefined> {
    const result = await this.nextReply(limits, `Loading ${this.subject.replace(/^The/, 'the')}`, true);
    if (result.fault === undefined) return undefined;
    await this.stop();
    return { ...result, elapsedMs: 0 };
  }

  /** Rejects only on abort, once the process is gone. */
  call(call: WorkerCall, limits: Limits): Promise<CallResult> {
    this.requests?.write(`${JSON.stringify(call)}\n`);
    return this.nextReply(limits, this.subject, false);
  }

  /** Ends it at once, so that it serves nobody else. */
  async stop(fault = `${this.subject} was stopped.`): Promise<void> {
    this.fail(fault);
    await this.tree.stop();
  }

  /** Lets it run its exit handlers first. */
  async close(): Promise<void> {
    this.requests?.end();
    await within(this.tree.ended, { timeoutMs: EXIT_GRACE_MS, signal: new AbortController().signal });
    await this.stop();
  }

  private fail(fault: string): void {
    this.fault ??= fault;
    this.onLine?.();
  }

  private readLines(replies: Readable | null): void {
    let chunks: Buffer[] = [];
    let bytes = 0;
    replies?.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) return void this.stop(tooLarge(this.subject));
      chunks.push(chunk);
      // A worker writes one line and then waits, so a line can only end where a chunk does.
      if (chunk.at(-1) !== NEWLINE) return;
      this.onLine?.(Buffer.concat(chunks).toString());
      [chunks, bytes] = [[], 0];
    });
  }

  private async nextReply(limits: Limits, activity: string, keepLog: boolean): Promise<CallResult> {
    const start = performance.now();
    const arrival = new Promise<string | undefined>((resolve) => (this.onLine = resolve));
    if (this.fault !== undefined) this.onLine?.();
    const line = await within(arrival, limits).catch(async (error: unknown) => {
      await this.stop();
      throw error;
    });
    this.onLine = undefined;
    const elapsedMs = performance.now() - start;
    const parsed = typeof line === 'string' ? tryParseJson(line) : undefined;
    if (!isObject(parsed)) {
      await this.stop(
        line === TIMED_OUT ? timedOut(activity, limits) : `${this.subject} did not answer as a worker does.`,
      );
      const log = this.log.take();
      return { fault: withEndOfLog(this.fault ?? '', log), log, elapsedMs };
    }
    // What it printed is in another pipe, which is read in this same turn of the event loop.
    await setImmediate();
    const { value, fault, ms = elapsedMs, busy } = parsed as WorkerReply;
    if (fault !== undefined) return { fault: `${this.subject} ${fault}`, log: this.log.take(), elapsedMs: ms, busy };
    return { value, log: keepLog ? '' : this.log.take(), elapsedMs: ms, busy };
  }
}
