import * as vscode from 'vscode';
import { describeCounts } from '../../core/insight/listed-run';
import type { RunEvent } from '../../core/run/events';
import { formatCount } from '../../core/util/format';
import { inertLine } from '../text';

/** A job that is over by then shows no progress, which would only flash. */
const DELAY_MS = 1500;
const UPDATE_MS = 200;

/** A job's progress, with a button that cancels it. Quiet progress is in the status bar, and has no button. */
export class JobProgress implements vscode.Disposable {
  private readonly counts = { pass: 0, fail: 0, error: 0, ungraded: 0 };
  private total = 0;
  private done = 0;
  private timer: NodeJS.Timeout;
  private close?: () => void;

  constructor(title: string, quiet: boolean, onCancel: () => void) {
    const location = quiet ? vscode.ProgressLocation.Window : vscode.ProgressLocation.Notification;
    this.timer = setTimeout(() => {
      void vscode.window.withProgress({ title: inertLine(title), location, cancellable: true }, (progress, token) => {
        token.onCancellationRequested(onCancel);
        this.keepUpdated(progress);
        return new Promise<void>((resolve) => (this.close = resolve));
      });
    }, DELAY_MS);
  }

  record(event: RunEvent): void {
    if (event.type === 'started') this.total += event.pending.length;
    if (event.type !== 'result') return;
    this.done++;
    this.counts[event.result.status]++;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.close?.();
  }

  private keepUpdated(progress: vscode.Progress<{ message: string; increment?: number }>): void {
    let shownPercent = 0;
    const update = () => {
      if (this.total < 2) return;
      const percent = (100 * this.done) / this.total;
      const counts = this.done > 0 ? ` (${describeCounts(this.counts)})` : '';
      progress.report({
        message: `${formatCount(this.done)} of ${formatCount(this.total)}${counts}`,
        increment: percent > shownPercent ? percent - shownPercent : undefined,
      });
      shownPercent = Math.max(shownPercent, percent);
    };
    update();
    this.timer = setInterval(update, UPDATE_MS);
  }
}
