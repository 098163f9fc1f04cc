import * as vscode from 'vscode';
import { STATUS_ICONS } from '../core/insight/marks';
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
