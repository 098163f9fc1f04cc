import { resolve } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { findingStatus } from '../../core/evaluators/assertion-patterns';
import { reasonOf } from '../../core/insight/wording';
import type { PastResult } from '../../core/store/history';
import { labelOf } from '../../core/trace/result-key';
import type { Verdict } from '../../core/trace/verdict';
import { UserError } from '../../core/util/errors';
import { truncate } from '../../core/util/format';
import { tryParseJson } from '../../core/util/json';
import { refOf, traceRefSchema } from '../../webview/protocol/routes';
import type { Project } from '../projects';
import { caseLocation, lineNow } from '../stored-line';
import { inert, withoutControls } from '../text';

/** The editor keeps every message of every run in memory. The panel has the rest. */
const MAX_TEXT = 20_000;

/** The menu with "Open trace" shows for this prefix. Its command gets a copy of the message, with no added field. */
const CONTEXT_PREFIX = 'casetrace:';
const contextSchema = z.object({ root: z.string(), ref: traceRefSchema });

export function traceOfMessage({ contextValue = '' }: vscode.TestMessage): z.infer<typeof contextSchema> | undefined {
  return contextSchema.safeParse(tryParseJson(contextValue.slice(CONTEXT_PREFIX.length))).data;
}

type Complaint = Pick<Verdict, 'at' | 'expected' | 'actual'> & { text: string };

/** With a diff, the editor shows "actual != expected" in place of the reason, which would mislead for `contains`. */
const LIKE_FOR_LIKE = new Set(['equals', 'called', 'sequence']);

function complaintsOf({ evaluator, status, reason, findings = [], at, expected, actual }: Verdict): Complaint[] {
  const unmet = status === 'fail' ? findings.filter((each) => findingStatus(each) === 'fail') : [];
  if (unmet.length === 0) {
    return [
      {
        text: `${status === 'error' ? 'Error in ' : ''}${evaluator}: ${reason}`,
        at,
        ...(LIKE_FOR_LIKE.has(evaluator) && { expected, actual }),
      },
    ];
  }
  return unmet.map((finding) => ({
    text: `${finding.verdict}: ${finding.reason}\n\n${finding.text}\n${evaluator}: ${reason}`,
    at: finding.at ?? at,
  }));
}

function complaintsAbout({ store }: Project, { run, result }: PastResult): Complaint[] {
  // It goes on the case's first line: the editor draws a message in red, and no check or assertion is at fault.
  if (result.status === 'ungraded') return [{ text: `Not graded. ${reasonOf(result)}` }];
  try {
    return (result.shown ? store.body(run, result.shown).verdicts : [])
      .filter(({ gate, status }) => gate !== false && (status === 'fail' || status === 'error'))
      .flatMap(complaintsOf);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ text: error.message }];
  }
}

/** A message on the line of each check and assertion that kept a result from passing. */
export function messagesOf(project: Project, past: PastResult, item: vscode.TestItem): vscode.TestMessage[] {
  const { run, result } = past;
  const context = CONTEXT_PREFIX + JSON.stringify({ root: project.root, ref: refOf(run.header.id, result) });
  const passes = result.attempts.filter(({ status }) => status === 'pass').length;
  const repeats = result.attempts.length > 1 ? `\n\n${passes} of ${result.attempts.length} attempts passed.` : '';

  return complaintsAbout(project, past).map(({ text, expected, actual, at }) => {
    const place = at ?? caseLocation(result);
    const { inCase, line } = lineNow(place, result, item.range);
    // A line is shared by every matrix entry, and one outside the case by every case.
    const whose = !inCase ? `${labelOf(result)}: ` : result.config === null ? '' : `[${result.config}] `;
    // A string, unlike a MarkdownString, is shown as it is.
    const message = new vscode.TestMessage(inert(truncate(whose + text, MAX_TEXT)) + repeats);
    const uri = vscode.Uri.file(resolve(project.root, place.file));
    message.location = new vscode.Location(uri, new vscode.Position(line, 0));
    message.contextValue = context;
    if (expected !== undefined && actual !== undefined) {
      message.expectedOutput = withoutControls(truncate(expected, MAX_TEXT));
      message.actualOutput = withoutControls(truncate(actual, MAX_TEXT));
    }
    return message;
  });
}
