import type * as vscode from 'vscode';
import { agentChange } from '../../core/store/agent-change';
import type { PastResult } from '../../core/store/history';
import type { ResultKey } from '../../core/trace/result-key';
import { formatCount } from '../../core/util/format';
import type { SuiteTests } from './suite-tests';

/** What the store has for one case and matrix entry. */
export interface Standing {
  suite: SuiteTests;
  /** With no result, it may be the case's item, as entries are made only when they are needed. */
  item: vscode.TestItem;
  past?: PastResult;
  /** The result is of something other than what is written now. */
  isEdited: boolean;
}

function isEditedSince({ run, result }: PastResult, suite: SuiteTests): boolean {
  const { outline } = suite;
  const now = suite.outlineOf(result.case);
  if (result.inputs_fingerprint !== now?.inputs_fingerprint) return true;
  if (result.grading_fingerprint !== now?.grading_fingerprint) return true;
  if (result.attempts.length > 1 && result.pass_if !== outline?.pass_if) return true;
  const then = run.header.suites.find(({ file }) => file === result.suite);
  const wasJudged = result.shown?.verdicts.some(({ by }) => by === 'judge');
  if (wasJudged && then?.written_judge_fingerprint !== outline?.judge_fingerprint) return true;
  const entry = outline?.matrix.find(({ name }) => name === result.config);
  return then !== undefined && agentChange(then, outline?.target, entry) !== undefined;
}

export function standingOf(suite: SuiteTests, key: ResultKey): Standing | undefined {
  const past = suite.project.history.latest(key.suite, key.case, key.config);
  const item = past ? suite.resultItem(key) : suite.nearestItem(key);
  return item && { suite, item, past, isEdited: past !== undefined && isEditedSince(past, suite) };
}

/** The editor ticks an item once any test under it has passed, so each says what its icon leaves out. */
export function notesOn(standings: readonly Standing[]): Map<vscode.TestItem, string> {
  const tallies = new Map<vscode.TestItem, { all: number; notRun: number; edited: number }>();
  for (const { item, past, isEdited } of standings) {
    for (let each: vscode.TestItem | undefined = item; each; each = each.parent) {
      const tally = tallies.get(each) ?? { all: 0, notRun: 0, edited: 0 };
      tallies.set(each, tally);
      tally.all++;
      if (!past) tally.notRun++;
      if (isEdited) tally.edited++;
    }
  }
  const notes = new Map<vscode.TestItem, string>();
  for (const [item, { all, notRun, edited }] of tallies) {
    const parts = [];
    if (notRun > 0 && notRun < all) parts.push(`${formatCount(notRun)} not run`);
    if (edited > 0) parts.push(all === 1 ? 'edited' : `${formatCount(edited)} edited`);
    if (parts.length > 0) notes.set(item, parts.join(', '));
  }
  return notes;
}
