import * as vscode from 'vscode';
import { STATUS_ICONS } from '../core/insight/marks';
import type { Summary } from '../core/trace/status';
import { URGENCY } from '../core/trace/urgency';
import type { Status } from '../core/trace/verdict';
import { formatCount } from '../core/util/format';

const LOOKS: Record<Status, { color: string; word: string }> = {
  fail: { color: 'testing.iconFailed', word: 'failed' },
  error: { color: 'list.warningForeground', word: 'errored' },
  ungraded: { color: 'testing.iconSkipped', word: 'ungraded' },
  pass: { color: 'testing.iconPassed', word: 'passed' },
};

export function worstOf(summary: Summary): Status {
  return URGENCY.find((status) => summary[status] > 0) ?? 'ungraded';
}

export function iconOf(status: Status): vscode.ThemeIcon {
  return new vscode.ThemeIcon(STATUS_ICONS[status], new vscode.ThemeColor(LOOKS[status].color));
}

/** Such as "2 failed, 13 passed". */
export function describeCounts(counts: Record<Status, number>): string {
  return URGENCY.filter((status) => counts[status] > 0)
    .map((status) => `${formatCount(counts[status])} ${LOOKS[status].word}`)
    .join(', ');
}
