import { SuiteDocument } from '../suite/document';
import { appendCase } from '../suite/edits/cases';
import { applyEdit } from '../suite/edits/insert';
import { loadSuite, type LoadOptions } from '../suite/load';
import type { Edit } from '../suite/problems';
import { projectPath } from '../system/files';
import { UserError } from '../util/errors';
import type { JsonObject } from '../util/json';

/** The one edit that turns `before` into `after`. */
function editBetween(before: string, after: string): Edit {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let kept = 0;
  while (kept < before.length - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

/**
 * The edit that adds cases to the end of a suite's text, with the line, from 1, where the first will start.
 * It refuses one that would leave the suite invalid.
 */
export function appendCases(
  file: string,
  text: string,
  cases: readonly JsonObject[],
  options: LoadOptions,
): Edit & { line: number } {
  const refuse = (cause: string) => new UserError(`Nothing was added to ${projectPath(options.root, file)}: ${cause}`);
  let edited = text;
  for (const each of cases) {
    const edit = appendCase(new SuiteDocument(edited), each);
    if (!edit) throw refuse('its list of cases cannot be added to. Mend its errors first.');
    edited = applyEdit(edited, edit);
  }
  const { suite, diagnostics } = loadSuite(file, { ...options, overlay: { ...options.overlay, [file]: edited } });
  const fault = diagnostics.find(({ severity }) => severity === 'error');
  if (fault) throw refuse(`it would be invalid. ${fault.message}`);
  return { ...editBetween(text, edited), line: suite?.cases.at(-cases.length)?.at.line ?? 1 };
}
