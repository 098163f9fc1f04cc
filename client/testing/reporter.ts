import * as vscode from 'vscode';
import type { RunEvent } from '../../core/run/events';
import type { PastResult } from '../../core/store/history';
import type { ResultKey } from '../../core/trace/result-key';
import { messageOf } from '../../core/util/errors';
import { InvalidSuiteError } from '../runner/runner';
import type { TestResults } from './results';
import type { Share } from './selection';
import type { ShownRun } from './shown-run';
import type { SuiteTests } from './suite-tests';

/** Shows the events of one project's job in a run of the Test Explorer. */
export class Reporter {
  private readonly suites: Map<string, SuiteTests>;
  private stored?: PastResult['run'];

  constructor(
    private readonly run: ShownRun,
    private readonly share: Share,
    private readonly results: TestResults,
  ) {
    this.suites = new Map(share.suites.map((suite) => [suite.file, suite]));
  }

  record(event: RunEvent): void {
    switch (event.type) {
      case 'started':
        this.stored = { header: event.header, folder: event.folder };
        this.queue(event.pending);
        return this.run.print(`Run ${event.header.id}`);
      case 'attempt_started':
        return this.withItem(event.key, (item) => this.results.start(this.run, item));
      case 'result':
        return this.withItem(event.result, (item) => this.finish(item, event.result));
      case 'notice':
        return this.run.print(event.message);
      case 'attempt':
        return;
    }
  }

  /** A fault of the whole job marks no test, as no case is to blame. */
  fail(error: unknown): void {
    const messages =
      error instanceof InvalidSuiteError
        ? error.problems.map(
            ({ file, line, column, message }) =>
              `${vscode.workspace.asRelativePath(file)}:${line}:${column}: ${message}`,
          )
        : [messageOf(error)];
    for (const message of messages) this.run.print(message);
  }

  end(): void {
    for (const { item } of this.suites.values()) item.busy = false;
  }

  private queue(keys: ResultKey[]): void {
    this.run.expect(keys.length);
    if (this.run.isLarge) for (const { item } of this.suites.values()) item.busy = true;
    else for (const key of keys) this.withItem(key, (item) => this.results.enqueue(this.run, item));
  }

  private finish(item: vscode.TestItem, result: PastResult['result']): void {
    if (this.stored) this.results.report(this.run, this.share.project, item, { run: this.stored, result });
  }

  private withItem(key: ResultKey, use: (item: vscode.TestItem) => void): void {
    const item = this.suites.get(key.suite)?.resultItem(key);
    if (item) use(item);
  }
}
