import * as vscode from 'vscode';
import type { Summary } from '../core/trace/status';
import { URGENCY } from '../core/trace/urgency';
import type { Status } from '../core/trace/verdict';
import { formatCount } from '../core/util/format';

const LOOKS: Record<Status, { icon: string; color: string; word: string }> = {
  fail: { icon: 'error', color: 'testing.iconFailed', word: 'failed' },
  error: { icon: 'warning', color: 'list.warningForeground', word: 'broke' },
  ungraded: { icon: 'circle-slash', color: 'testing.iconSkipped', word: 'ungraded' },
  pass: { icon: 'pass', color: 'testing.iconPassed', word: 'passed' },
};

export function worstOf(summary: Summary): Status {
  return URGENCY.find((status) => summary[status] > 0) ?? 'ungraded';
}

export function iconOf(status: Status): vscode.ThemeIcon {
  return new vscode.ThemeIcon(LOOKS[status].icon, new vscode.ThemeColor(LOOKS[status].color));
}

/** Such as "2 failed, 13 passed". */
export function describeCounts(counts: Record<Status, number>): string {
  return URGENCY.filter((status) => counts[status] > 0)
    .map((status) => `${formatCount(counts[status])} ${LOOKS[status].word}`)
    .join(', ');
}
