import * as vscode from 'vscode';
import type { RunEvent } from '../../core/run/events';
import type { PastResult } from '../../core/store/history';
import type { ResultKey } from '../../core/trace/result-key';
import { messageOf } from '../../core/util/errors';
import { Batch } from '../batch';
import { InvalidSuiteError } from '../runner/runner';
import type { TestResults } from './results';
import type { ShownRun } from './shown-run';
import type { SuiteTests } from './suite-tests';

/** After any change the editor draws all of a file's gutter icons anew, so a large run is shown only this often. */
const LARGE_RUN_MS = 2000;

/** Shows the events of one project's job in a run of the Test Explorer. */
export class Reporter {
  private readonly suites: Map<string, SuiteTests>;
  private readonly held = new Batch<RunEvent>(LARGE_RUN_MS, (events) => events.forEach((event) => this.show(event)));
  private stored?: PastResult['run'];

  constructor(
    private readonly run: ShownRun,
    suites: SuiteTests[],
    private readonly results: TestResults,
  ) {
    this.suites = new Map(suites.map((suite) => [suite.file, suite]));
  }

  record(event: RunEvent): void {
    if (this.run.isLarge) this.held.add(event);
    else this.show(event);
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
    for (const event of this.held.take()) this.show(event);
    for (const { item } of this.suites.values()) item.busy = false;
  }

  private show(event: RunEvent): void {
    switch (event.type) {
      case 'started':
        this.stored = { header: event.header, folder: event.folder };
        this.queue(event.pending);
        return this.run.print(`Run ${event.header.id}`);
      case 'attempt_started':
        return this.withItem(event.key, (item) => this.results.start(this.run, item));
      case 'result':
        return this.finish(event.result);
      case 'notice':
        return this.run.print(event.message);
      case 'attempt':
        return;
    }
  }

  private queue(keys: ResultKey[]): void {
    this.run.expect(keys.length);
    // Test Results would keep the notes that this run is about to make untrue.
    for (const { labels } of this.suites.values()) labels.setNotes(new Map());
    if (this.run.isLarge) for (const { item } of this.suites.values()) item.busy = true;
    else for (const key of keys) this.withItem(key, (item) => this.results.enqueue(this.run, item));
  }

  private finish(result: PastResult['result']): void {
    const suite = this.suites.get(result.suite);
    const item = suite?.resultItem(result);
    if (suite && item && this.stored)
      this.results.report(this.run, { suite, item, past: { run: this.stored, result } });
  }

  private withItem(key: ResultKey, use: (item: vscode.TestItem) => void): void {
    const item = this.suites.get(key.suite)?.resultItem(key);
    if (item) use(item);
  }
}
