import * as vscode from 'vscode';
import { STATUS_ICONS } from '../core/insight/marks';
import { formatStatusCount } from '../core/insight/wording';
import type { Summary } from '../core/trace/status';
import { URGENCY } from '../core/trace/urgency';
import type { Status } from '../core/trace/verdict';

const COLORS: Record<Status, string> = {
  fail: 'testing.iconFailed',
  error: 'list.warningForeground',
  ungraded: 'testing.iconSkipped',
  pass: 'testing.iconPassed',
};

export function worstOf(summary: Summary): Status {
  return URGENCY.find((status) => summary[status] > 0) ?? 'ungraded';
}

export function iconOf(status: Status): vscode.ThemeIcon {
  return new vscode.ThemeIcon(STATUS_ICONS[status], new vscode.ThemeColor(COLORS[status]));
}

/** Such as "2 failed, 13 passed". */
export function describeCounts(counts: Record<Status, number>): string {
  return URGENCY.filter((status) => counts[status] > 0)
    .map((status) => formatStatusCount(counts, status))
    .join(', ');
}
