import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { formatCount } from '../util/format';
import type { Context } from './context';
import type { Piece, SuiteDocument } from './document';
import { LIMITS } from './limits';
import { lintInContext } from './lints/in-context';
import type { Reading } from './piece';
import { problem, severityOf, shift, type Problem } from './problems';
import { duplicateKey } from './yaml/parse';

/** What a file's diagnostics depend on besides its text. Pass the same object again, and its results are reused. */
export interface Surroundings {
  context: Context;
  /** The file's folder, which its paths start from. */
  folder: string;
  /** Names of tools in stored traces. */
  seenTools: ReadonlySet<string>;
  advice: boolean;
}

const remembered = new WeakMap<Reading, { around: Surroundings; problems: Problem[]; hasPaths: boolean }>();

/** All that is wrong with a document, in file order, with spans from the start of the file. */
export function diagnose(document: SuiteDocument, around: Surroundings): Problem[] {
  const found: Problem[] = [];
  const firstWithId = new Map<string, number>();
  let caseCount = 0;
  for (const piece of document.pieces) {
    const { reading, offset } = piece;
    for (const each of problemsOf(reading, around)) found.push(moved(each, offset));
    caseCount += reading.cases.length;
    for (const { id, idAt } of reading.cases) {
      const first = firstWithId.get(id);
      if (first === undefined) firstWithId.set(id, offset + idAt.start);
      else if (id !== '') {
        const message = `The case on line ${document.positionAt(first).line + 1} already has the id "${id}".`;
        found.push(problem('duplicate-id', shift(idAt, offset), message));
      }
    }
  }
  found.push(...repeatedSettings(document.pieces));
  const gradesTraces = around.context.checks.length > 0 || around.context.evaluators !== undefined;
  if (document.kind === 'suite' && caseCount === 0 && found.length === 0 && !gradesTraces) {
    found.push(problem('no-cases', { start: 0, end: 0 }, 'This suite has no cases. Add a list of them under "cases".'));
  }
  return withinLimits(found).sort((a, b) => a.start - b.start);
}

function problemsOf(reading: Reading, around: Surroundings): Problem[] {
  let known = remembered.get(reading);
  if (known?.around !== around) {
    const problems = reading.broken ? reading.problems : [...reading.problems, ...lintInContext(reading, around)];
    known = { around, problems, hasPaths: !reading.broken && reading.marks.some(({ kind }) => kind === 'path') };
    remembered.set(reading, known);
  }
  return known.hasPaths ? [...known.problems, ...missingFiles(reading, around.folder)] : known.problems;
}

function missingFiles({ marks }: Reading, folder: string): Problem[] {
  return marks
    .filter(({ kind, name }) => kind === 'path' && !name.includes('${env:') && !existsSync(resolve(folder, name)))
    .map((mark) =>
      problem('missing-file', mark, `There is no file ${mark.name}. Paths start from this file's folder.`),
    );
}

/** A key that stands both above the cases and below them. */
function repeatedSettings(pieces: Piece[]): Problem[] {
  const [head, tail] = [pieces[0], pieces.at(-1)];
  if (!head || !tail || head === tail) return [];
  return [...(tail.reading.settings?.keys ?? [])]
    .filter(([name]) => head.reading.settings?.keys.has(name))
    .map(([name, span]) => duplicateKey(shift(span, tail.offset), name));
}

function moved(each: Problem, by: number): Problem {
  return { ...shift(each, by), fix: each.fix && shift(each.fix, by) };
}

function withinLimits(problems: Problem[]): Problem[] {
  const of = (severity: string) => problems.filter(({ code }) => severityOf(code) === severity);
  const serious = [...of('error'), ...of('warning')];
  const kept = [...serious.slice(0, LIMITS.diagnostics), ...of('hint').slice(0, LIMITS.hints)];
  const next = serious[LIMITS.diagnostics];
  if (!next) return kept;
  const message = `${formatCount(serious.length - LIMITS.diagnostics)} more problems are not shown.`;
  return [...kept, problem('more-problems', next, message)];
}
