import type * as vscode from 'vscode';
import { reasonOf } from '../../core/insight/wording';
import type { PastResult } from '../../core/store/history';
import type { Result } from '../../core/store/records';
import { labelOf } from '../../core/trace/result-key';
import { oneLine } from '../../core/util/format';
import { Batch } from '../batch';
import type { Project } from '../projects';
import { withoutControls } from '../text';
import { messagesOf } from './messages';

/** Each call is a message to the editor's window, so what can wait this long is sent together or not at all. */
const SETTLE_MS = 200;
/** The editor measures every message's badge at each frame, on screen or not. Past this many, live verdicts say why. */
const MOST_WITH_MESSAGES = 100;
/** The editor redraws rows for each duration and each change of state, so a larger run is shown plainly. */
export const MOST_IN_DETAIL = 500;

function lineOf(result: Result): string {
  const why = result.status === 'pass' ? '' : `: ${oneLine(reasonOf(result), 300)}`;
  return `${result.status.padEnd(8)} ${labelOf(result)}${result.flaky ? ' (flaky)' : ''}${why}`;
}

const forTerminal = (line: string) => `${withoutControls(line)}\n`.replaceAll('\n', '\r\n');

/** A run of the Test Explorer, which asks no more of the editor's window than it can keep up with. */
export class ShownRun {
  private readonly starting = new Set<vscode.TestItem>();
  private readonly finished = new WeakSet<vscode.TestItem>();
  private readonly later = new Batch(SETTLE_MS, () => this.flush());
  private output = '';
  private expected = 0;
  private withMessages = 0;

  constructor(
    private readonly run: vscode.TestRun,
    private readonly onMessages: (messages: vscode.TestMessage[]) => void,
  ) {}

  get token(): vscode.CancellationToken {
    return this.run.token;
  }

  get isLarge(): boolean {
    return this.expected > MOST_IN_DETAIL;
  }

  /** This many more results are to come. */
  expect(count: number): void {
    this.expected += count;
  }

  enqueue(item: vscode.TestItem): void {
    this.run.enqueued(item);
  }

  start(item: vscode.TestItem): void {
    this.starting.add(item);
    this.later.add();
  }

  skip(item: vscode.TestItem): void {
    this.finished.add(item);
    this.run.skipped(item);
  }

  hasFinished(item: vscode.TestItem): boolean {
    return this.finished.has(item);
  }

  /** It gets messages only with the `project` to read them from. */
  finish(item: vscode.TestItem, past: PastResult, project?: Project): void {
    const { status, shown } = past.result;
    const duration = this.isLarge ? undefined : shown?.stats.latency_ms;
    this.starting.delete(item);
    this.finished.add(item);
    if (status === 'pass') {
      if (!this.isLarge || past.result.flaky) this.print(lineOf(past.result));
      this.run.passed(item, duration);
    } else {
      // Not "skipped" for an ungraded result: the editor would tick its case and its suite as passed.
      this.run[status === 'fail' ? 'failed' : 'errored'](item, this.explain(item, past, project), duration);
    }
  }

  print(line: string): void {
    this.output += forTerminal(line);
    this.later.add();
  }

  end(): void {
    this.later.dispose();
    this.flush();
    this.run.end();
  }

  /** A result that gets no messages has its reason as its own output. */
  private explain(item: vscode.TestItem, past: PastResult, project?: Project): vscode.TestMessage[] {
    if (!project || ++this.withMessages > MOST_WITH_MESSAGES) {
      this.run.appendOutput(forTerminal(lineOf(past.result)), undefined, item);
      return [];
    }
    this.print(lineOf(past.result));
    const messages = messagesOf(project, past, item);
    this.onMessages(messages);
    return messages;
  }

  private flush(): void {
    for (const item of this.starting) this.run.started(item);
    this.starting.clear();
    if (this.output !== '') this.run.appendOutput(this.output);
    this.output = '';
  }
}
