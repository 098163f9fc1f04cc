import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { formatCount } from '../util/format';
import type { Context } from './context';
import type { Piece, SuiteDocument } from './document';
import { LIMITS } from './limits';
import { lintInContext } from './lints/in-context';
import { lintWholeFile } from './lints/whole-file';
import type { Reading } from './piece';
import { problem, severityOf, shift, type Problem } from './problems';
import type { Mark } from './read/marks';

/** What stored traces show of the agent's tools. */
export interface ToolsInTraces {
  names: ReadonlySet<string>;
  showStatus?: boolean;
}

/** What a file's diagnostics depend on besides its text. */
export interface Surroundings {
  context: Context;
  /** The file's folder, which its paths start from. */
  folder: string;
  seenTools: ToolsInTraces;
  advice: boolean;
}

const inContext = new WeakMap<Reading, { around: Surroundings; problems: Problem[] }>();
/** The pieces that had anything to report, so that a keystroke need not visit the others. */
const notable = new WeakMap<Piece[], { around: Surroundings; pieces: Piece[] }>();

/** All that is wrong with a document, in file order, with spans from the start of the file. */
export function diagnose(document: SuiteDocument, around: Surroundings): Problem[] {
  let known = notable.get(document.pieces);
  if (!known || !isAlike(known.around, around)) {
    const isNotable = ({ reading }: Piece) => problemsOf(reading, around).length > 0 || reading.marks.some(isPath);
    known = { around, pieces: document.pieces.filter(isNotable) };
    notable.set(document.pieces, known);
  }
  const found = lintWholeFile(document, around.context, around.folder);
  let hints = 0;
  const pieces = [
    ...known.pieces.filter((piece) => !piece.removed && !document.revised.has(piece)),
    ...document.revised,
  ];
  for (const { reading, offset } of pieces.sort((a, b) => a.offset - b.offset)) {
    for (const each of [...problemsOf(reading, around), ...missingFiles(reading, around.folder)]) {
      if (severityOf(each.code) !== 'hint' || ++hints <= LIMITS.hints) found.push(moved(each, offset));
    }
  }
  const gradesTraces = around.context.checks.length > 0 || around.context.evaluators !== undefined;
  if (document.kind === 'suite' && document.tally.cases === 0 && found.length === 0 && !gradesTraces) {
    found.push(problem('no-cases', { start: 0, end: 0 }, 'This suite has no cases. Add a list of them under "cases".'));
  }
  return withinLimit(found).sort((a, b) => a.start - b.start);
}

function isAlike(a: Surroundings, b: Surroundings): boolean {
  return (
    a === b || (a.context.signature === b.context.signature && a.seenTools === b.seenTools && a.advice === b.advice)
  );
}

function problemsOf(reading: Reading, around: Surroundings): Problem[] {
  let known = inContext.get(reading);
  if (!known || !isAlike(known.around, around)) {
    known = { around, problems: [...reading.problems, ...lintInContext(reading, around)] };
    inContext.set(reading, known);
  }
  return known.problems;
}

function isPath({ kind, name, guessed }: Mark): boolean {
  return kind === 'path' && !guessed && !name.includes('${env:');
}

function missingFiles({ marks }: Reading, folder: string): Problem[] {
  return marks
    .filter((mark) => isPath(mark) && !existsSync(resolve(folder, mark.name)))
    .map((mark) =>
      problem('missing-file', mark, `There is no file ${mark.name}. Paths start from this file's folder.`),
    );
}

function moved(each: Problem, by: number): Problem {
  return { ...shift(each, by), fix: each.fix && shift(each.fix, by) };
}

function withinLimit(problems: Problem[]): Problem[] {
  const of = (severity: string) => problems.filter(({ code }) => severityOf(code) === severity);
  const serious = [...of('error'), ...of('warning'), ...of('info')];
  const kept = [...serious.slice(0, LIMITS.diagnostics), ...of('hint')];
  const next = serious[LIMITS.diagnostics];
  if (!next) return kept;
  const message = `${formatCount(serious.length - LIMITS.diagnostics)} more problems are not shown.`;
  return [...kept, problem('more-problems', next, message)];
}
