import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { RunEvent } from '../../core/run/events';
import { isConfigFile, isSuiteFile } from '../../core/suite/find';
import { bundlePath } from '../../core/system/files';
import { UserError } from '../../core/util/errors';
import { plural } from '../../core/util/format';
import { MendableError, notify, requireTrust } from '../faults';
import { LentModel } from '../judge/editor-model';
import type { JudgeAccess, SavedJudge } from '../judge/saved';
import { log } from '../log';
import { showLine } from '../show-line';
import type { Project, Projects } from '../projects';
import { RunnerProcess } from './process';
import { JobProgress } from './progress';
import type { Ending, Job, Outcome, Problem } from './protocol';

export interface JobOptions {
  /** What the progress is called, such as "Running shop.cases.yaml". */
  title: string;
  /** The user did not ask for this very job, so it shows no notification. */
  quiet?: boolean;
  token?: vscode.CancellationToken;
  onEvent?: (event: RunEvent) => void;
  /** A judge to use in place of the saved one. */
  access?: JudgeAccess;
}

export class InvalidSuiteError extends MendableError {
  /** Each `file` is absolute. */
  constructor(
    readonly problems: Problem[],
    first: Problem,
  ) {
    const { file, line, column, message } = first;
    const more = problems.length > 1 ? ` (and ${plural(problems.length - 1, 'more problem')})` : '';
    super(`Nothing was run. ${vscode.workspace.asRelativePath(file)}:${line}:${column}: ${message}${more}`, {
      title: 'Go to problem',
      apply: () => showLine(vscode.Uri.file(file), line - 1),
    });
  }
}

export function unsavedSuites(): Record<string, string> {
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ uri, isDirty }) => isDirty && uri.scheme === 'file' && (isSuiteFile(uri.fsPath) || isConfigFile(uri.fsPath)),
  );
  return Object.fromEntries(unsaved.map((document) => [document.uri.fsPath, document.getText()]));
}

function concurrencyFor({ root }: Project): number | undefined {
  const setting = vscode.workspace.getConfiguration('casetrace', vscode.Uri.file(root)).get('concurrency');
  if (setting == null) return undefined;
  if (typeof setting === 'number' && Number.isSafeInteger(setting) && setting >= 1) return setting;
  throw new MendableError('The setting casetrace.concurrency must be a whole number from 1, or empty.', {
    title: 'Open settings',
    apply: () => vscode.commands.executeCommand('workbench.action.openSettings', 'casetrace.concurrency'),
  });
}

function outcomeOf(ending: Ending, { root }: Project): Outcome {
  if (ending.type === 'done') return ending.outcome;
  if (ending.type === 'invalid') {
    const problems = ending.problems.map((problem) => ({ ...problem, file: resolve(root, problem.file) }));
    throw new InvalidSuiteError(problems, problems[0] as Problem);
  }
  if (ending.stack) log.error(ending.stack);
  throw new UserError(ending.message);
}

/** Does each job in a process of its own, so that a run can neither block nor crash the editor. */
export class Runner implements vscode.Disposable {
  private readonly active = new Set<() => void>();

  constructor(
    private readonly projects: Projects,
    private readonly judge: SavedJudge,
  ) {}

  /** A cancelled job rejects with the editor's CancellationError. */
  async perform(project: Project, job: Job, options: JobOptions): Promise<Outcome> {
    // These two only read files. Every other job runs the workspace's code or calls a model.
    const onlyReads = job.kind === 'import' || (job.kind === 'draft' && job.unjudged);
    if (!onlyReads) requireTrust();
    const settings = { root: project.root, overlay: unsavedSuites(), concurrency: concurrencyFor(project) };
    const access = onlyReads ? {} : (options.access ?? (await this.judge.read()));
    if (options.token?.isCancellationRequested) throw new vscode.CancellationError();

    log.info(options.title);
    let cancelled = false;
    const cancel = () => {
      cancelled = true;
      runner.cancel();
    };
    // A caller with a token has its own way to cancel, and a notification would cover the panel.
    const progress = new JobProgress(options.title, options.quiet === true || options.token !== undefined, cancel);
    const model = new LentModel(access.judge, (message) => runner.send(message));
    const runner: RunnerProcess = new RunnerProcess(bundlePath('runner.mjs'), {
      onOutput: (text) => log.warn(text.trimEnd()),
      onMessage(message) {
        if (message.type !== 'event') return model.handle(message);
        const { event } = message;
        if (event.type === 'notice') log.warn(event.message);
        if (event.type === 'notice' && !options.quiet) notify('warning', event.message);
        progress.record(event);
        options.onEvent?.(event);
      },
    });
    const cancellation = options.token?.onCancellationRequested(cancel);
    this.active.add(cancel);
    this.announce();
    try {
      runner.send({ type: 'start', job, ...settings, ...access });
      const ending = await runner.ended;
      if (cancelled) throw new vscode.CancellationError();
      return outcomeOf(ending, project);
    } finally {
      for (const part of [progress, model, cancellation]) part?.dispose();
      this.active.delete(cancel);
      this.announce();
      this.projects.refresh([project]);
    }
  }

  cancelAll(): void {
    for (const cancel of this.active) cancel();
  }

  dispose(): void {
    this.cancelAll();
  }

  private announce(): void {
    void vscode.commands.executeCommand('setContext', 'casetrace.running', this.active.size > 0);
  }
}
