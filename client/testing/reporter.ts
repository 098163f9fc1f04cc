import * as vscode from 'vscode';
import type { RunEvent } from '../../core/run/events';
import type { PastResult } from '../../core/store/history';
import { labelOf, type ResultKey } from '../../core/trace/result-key';
import { messageOf } from '../../core/util/errors';
import { oneLine } from '../../core/util/format';
import { InvalidSuiteError } from '../runner/runner';
import { withoutControls } from '../text';
import type { TestResults } from './results';
import type { Share } from './selection';
import type { SuiteTests } from './suite-tests';

/** Shows the events of one project's job in a run of the Test Explorer. */
export class Reporter {
  private readonly suites: Map<string, SuiteTests>;
  private stored?: PastResult['run'];

  constructor(
    private readonly run: vscode.TestRun,
    private readonly share: Share,
    private readonly results: TestResults,
  ) {
    this.suites = new Map(share.suites.map((suite) => [suite.file, suite]));
  }

  record(event: RunEvent): void {
    switch (event.type) {
      case 'started':
        this.stored = { header: event.header, folder: event.folder };
        for (const key of event.pending) this.withItem(key, (item) => this.results.enqueue(this.run, item));
        return this.print(`Run ${event.header.id}`);
      case 'attempt_started':
        return this.withItem(event.key, (item) => this.run.started(item));
      case 'result':
        return this.withItem(event.result, (item) => this.finish(item, event.result));
      case 'notice':
        return this.print(event.message);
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
    for (const message of messages) this.print(message);
  }

  private finish(item: vscode.TestItem, result: PastResult['result']): void {
    if (!this.stored) return;
    this.results.report(this.run, this.share.project, item, { run: this.stored, result });
    const why = result.shown?.verdicts.find(({ status, gate }) => status === result.status && gate !== false)?.reason;
    const detail = result.status === 'pass' || why === undefined ? '' : `: ${oneLine(why, 300)}`;
    this.print(`${result.status.padEnd(8)} ${labelOf(result)}${result.flaky ? ' (flaky)' : ''}${detail}`, item);
  }

  private withItem(key: ResultKey, use: (item: vscode.TestItem) => void): void {
    const item = this.suites.get(key.suite)?.resultItem(key);
    if (item) use(item);
  }

  private print(text: string, item?: vscode.TestItem): void {
    this.run.appendOutput(`${withoutControls(text)}\n`.replaceAll('\n', '\r\n'), undefined, item);
  }
}
