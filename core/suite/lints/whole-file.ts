import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findUp } from '../../system/files';
import { oneLine } from '../../util/format';
import type { Context } from '../context';
import type { SuiteDocument } from '../document';
import { CONFIG_NAME } from '../find';
import { problem, shift, type Problem } from '../problems';
import { chatEntrySchema } from '../schema/target';
import { duplicateKey } from '../yaml/parse';

const MISNAMED_CONFIG = 'casetrace.yml';

/** What is wrong with a file that no one piece of it shows. */
export function lintWholeFile(document: SuiteDocument, context: Context, folder: string): Problem[] {
  return [
    ...duplicateIds(document),
    ...repeatedSettings(document),
    ...wrongChatEntries(document, context),
    ...(document.kind === 'suite' ? misnamedConfig(folder) : []),
  ];
}

function duplicateIds(document: SuiteDocument): Problem[] {
  const { tally } = document;
  if (tally.id.size === tally.cases) return [];
  const firstWithId = new Map<string, number>();
  return document.pieces.flatMap(({ reading, offset }) =>
    reading.cases.flatMap(({ id, idAt }) => {
      if (id === '' || tally.id.get(id) === 1) return [];
      const first = firstWithId.get(id);
      firstWithId.set(id, first ?? offset + idAt.start);
      if (first === undefined) return [];
      const message = `The case on line ${document.positionAt(first).line + 1} already has the id "${oneLine(id)}".`;
      return [problem('duplicate-id', shift(idAt, offset), message)];
    }),
  );
}

/** A key that stands both above the cases and below them. */
function repeatedSettings({ settingsPieces: [head, tail] }: SuiteDocument): Problem[] {
  if (!head || !tail) return [];
  return [...(tail.reading.settings?.keys ?? [])]
    .filter(([name]) => head.reading.settings?.keys.has(name))
    .map(([name, span]) => duplicateKey(shift(span, tail.offset), name));
}

/** A `chat` target takes its settings from each entry, and the two may be written in different files. */
function wrongChatEntries({ settingsPieces }: SuiteDocument, { settings }: Context): Problem[] {
  if (!settings.target?.chat || !settings.run_matrix) return [];
  const [at] = ['run_matrix', 'target'].flatMap((key) =>
    settingsPieces.flatMap(({ reading, offset }) => {
      const span = reading.settings?.keys.get(key);
      return span ? [shift(span, offset)] : [];
    }),
  );
  return settings.run_matrix.flatMap((entry) => {
    const issue = chatEntrySchema.safeParse(entry).error?.issues[0];
    if (!at || !issue) return [];
    const message = `The matrix entry "${oneLine(entry.name)}" has a wrong "${issue.path.join('.')}" for a chat target. ${issue.message}`;
    return [problem('invalid-value', at, message.replace(/\.?$/, '.'))];
  });
}

function misnamedConfig(folder: string): Problem[] {
  const home = findUp(folder, CONFIG_NAME, MISNAMED_CONFIG);
  if (home === undefined || existsSync(join(home, CONFIG_NAME))) return [];
  const message = `${relative(folder, join(home, MISNAMED_CONFIG))} is not read. If it holds defaults, rename it to ${CONFIG_NAME}.`;
  return [problem('misnamed-defaults', { start: 0, end: 0 }, message)];
}
