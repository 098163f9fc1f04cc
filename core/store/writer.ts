import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../system/files';
import type { ResultKey } from '../trace/result-key';
import type { Summary } from '../trace/status';
import { codeOf, messageOf, UserError } from '../util/errors';
import { FILES } from './layout';
import { unlock } from './lock';
import { LogFile } from './log-file';
import type { Attempt, Body, Planned, RunEnd, RunHeader, SuiteRecord } from './records';

const BATCH_BYTES = 128 * 1024;

/** An attempt before it is stored. */
export interface AttemptRecord {
  summary: Omit<Attempt, 'body'>;
  body: Body;
}

/** Lines start with the suite and the case, so that History can find a case's lines without parsing the others. */
export function keyFirst<Line extends ResultKey>(line: Line): Line {
  const [first, second] = Object.keys(line);
  return first === 'suite' && second === 'case' ? line : Object.assign({ suite: line.suite, case: line.case }, line);
}

export function cannotStore(folder: string, error: unknown): UserError {
  const cause = codeOf(error) === 'ENOSPC' ? 'the disk is full' : messageOf(error);
  return new UserError(`Cannot write to ${folder}: ${cause}.`);
}

/** Appends to a run whose lock this process holds. */
export class RunWriter {
  private readonly logs: Record<'plan' | 'attempts' | 'bodies', LogFile>;
  /** An import or a merge reports nothing before its end, and can be made again from its sources. */
  private readonly writesInBatches: boolean;

  constructor(
    readonly folder: string,
    readonly header: RunHeader,
  ) {
    const open = (name: string) => new LogFile(join(folder, name));
    this.logs = { plan: open(FILES.plan), attempts: open(FILES.attempts), bodies: open(FILES.bodies) };
    this.writesInBatches = header.kind === 'import' || header.kind === 'merge';
  }

  /** Adds a suite to the header, for a run that learns of them as it goes. */
  addSuite(suite: SuiteRecord): void {
    this.header.suites.push(suite);
    this.guarded(() => writeWhole(join(this.folder, FILES.header), `${JSON.stringify(this.header, null, 2)}\n`));
  }

  /** Adds results to the plan, for a run that learns of them as it goes. */
  plan(results: readonly Planned[]): void {
    for (const planned of results) this.logs.plan.add(keyFirst(planned));
    if (!this.writesInBatches) this.guarded(() => this.flush());
  }

  /** In a run or a grading, the attempt is on disk once this returns. */
  append({ summary, body }: AttemptRecord): Attempt {
    return this.guarded(() => {
      const attempt = Object.assign(keyFirst(summary), { body: this.logs.bodies.add(body) });
      this.logs.attempts.add(attempt);
      if (!this.writesInBatches || this.logs.bodies.waitingBytes > BATCH_BYTES) this.flush();
      return attempt;
    });
  }

  end(outcome: RunEnd['outcome'], summary: Summary): void {
    this.guarded(() => {
      try {
        if (this.writesInBatches) this.flush();
        for (const log of Object.values(this.logs)) log.close();
        const end: RunEnd = { ended_at: new Date().toISOString(), outcome, summary };
        writeWhole(join(this.folder, FILES.end), `${JSON.stringify(end, null, 2)}\n`);
      } finally {
        unlock(this.folder);
      }
    });
  }

  /** Removes a run that could not be made whole, and whose source still exists. */
  discard(): void {
    for (const log of Object.values(this.logs)) log.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** The attempts go last, so that none ever points at nothing. */
  private flush(): void {
    for (const log of [this.logs.plan, this.logs.bodies, this.logs.attempts]) log.flush();
  }

  private guarded<Value>(write: () => Value): Value {
    try {
      return write();
    } catch (error) {
      throw cannotStore(this.folder, error);
    }
  }
}
