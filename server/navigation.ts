import { dirname, resolve } from 'node:path';
import { LSPErrorCodes, Range, ResponseError, type Location, type WorkspaceEdit } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { shift, type Span } from '../core/suite/problems';
import { nameSpan, type Mark } from '../core/suite/read/marks';
import { BUILT_IN_DISTRACTORS, BUILT_IN_TRAITS } from '../core/suite/schema/built-ins';
import { scalarsIn } from '../core/suite/yaml/tree';
import { stampOf } from '../core/system/stamp';
import { markAt } from './cursor';
import type { SourceFile } from './source-file';
import type { Workspace } from './workspace';

const NAME = /^[\p{L}_][\p{L}\p{N}_./-]*$/u;

/** Where a file has the same name as `mark`, with spans from the start of the file. */
function occurrences(file: SourceFile, { kind, name }: Mark): Mark[] {
  return file.document.pieces.flatMap(({ offset, reading }) =>
    reading.marks.filter((each) => each.kind === kind && each.name === name).map((each) => shift(each, offset)),
  );
}

function declarationsIn(file: SourceFile, mark: Mark): Mark[] {
  return occurrences(file, mark).filter(({ declares }) => declares !== undefined);
}

function isBuiltIn({ kind, name }: Mark): boolean {
  return (
    (kind === 'trait' && Object.hasOwn(BUILT_IN_TRAITS, name)) ||
    (kind === 'distractor' && Object.hasOwn(BUILT_IN_DISTRACTORS, name))
  );
}

/** The files in which the name means what it means here. */
async function scopeOf(workspace: Workspace, file: SourceFile, mark: Mark): Promise<SourceFile[]> {
  if (isBuiltIn(mark) || mark.kind === 'tag' || mark.kind === 'tool') {
    const suites = [file, ...(await workspace.suitesUnder(workspace.searched))];
    return [...new Set(suites.flatMap((suite) => (suite.config ? [suite.config, suite] : [suite])))];
  }
  const config = file.document.kind === 'config' ? file : file.config;
  if (!config || declarationsIn(config, mark).length === 0) return [file];
  const suites = await workspace.suitesUnder([dirname(config.path)]);
  return [...new Set([config, file, ...suites.filter((suite) => suite.config?.path === config.path)])];
}

export function definition(file: SourceFile, offset: number): Location[] {
  const mark = markAt(file, offset)?.mark;
  if (!mark) return [];
  if (mark.kind === 'path') {
    const path = resolve(dirname(file.path), mark.name);
    return stampOf(path) === '' ? [] : [{ uri: URI.file(path).toString(), range: Range.create(0, 0, 0, 0) }];
  }
  return [file, file.config].flatMap((each) =>
    each ? declarationsIn(each, mark).map((at) => each.locationOf(at)) : [],
  );
}

export async function references(
  workspace: Workspace,
  file: SourceFile,
  offset: number,
  withDeclaration: boolean,
): Promise<Location[]> {
  const mark = markAt(file, offset)?.mark;
  if (!mark || mark.kind === 'path') return [];
  return (await scopeOf(workspace, file, mark)).flatMap((each) =>
    occurrences(each, mark)
      .filter(({ declares }) => withDeclaration || declares === undefined)
      .map((at) => each.locationOf(at)),
  );
}

function refusal(message: string): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, message);
}

function renamable(file: SourceFile, offset: number): { mark: Mark; range: Range } {
  const found = markAt(file, offset);
  if (!found || found.mark.kind === 'path') throw refusal('Only traits, distractors, tags and tools can be renamed.');
  if (isBuiltIn(found.mark)) throw refusal(`"${found.mark.name}" is built in, so it cannot be renamed.`);
  return { mark: found.mark, range: file.rangeOf(found.mark, found.piece) };
}

export function prepareRename(file: SourceFile, offset: number): { range: Range; placeholder: string } {
  const { mark, range } = renamable(file, offset);
  return { range, placeholder: mark.name };
}

export async function rename(
  workspace: Workspace,
  file: SourceFile,
  offset: number,
  newName: string,
): Promise<WorkspaceEdit> {
  const { mark } = renamable(file, offset);
  if (!NAME.test(newName))
    throw refusal('A name starts with a letter, and has only letters, digits and _ - . / in it.');
  const { kind } = mark;
  const changes: NonNullable<WorkspaceEdit['changes']> = {};
  for (const each of await scopeOf(workspace, file, mark)) {
    const { pieces, text } = each.document;
    if (pieces.some(({ reading }) => reading.broken) && text.includes(mark.name)) {
      throw refusal(`${each.name} has a syntax error, so the name could be missed there. Mend that first.`);
    }
    const spans = spansToRename(each, mark);
    if (spans.length === 0) continue;
    if (kind !== 'tag' && kind !== 'path' && newName !== mark.name && each.context.names[kind].has(newName)) {
      throw refusal(`There is already a ${kind} "${newName}" in ${each.name}.`);
    }
    changes[each.uri] = spans.map(({ start, end }) => each.textEdit({ start, end, text: newName }));
  }
  return { changes };
}

/** A name that comes through an alias is renamed at its anchor, which may stand where names have no meaning. */
function spansToRename(file: SourceFile, mark: Mark): Span[] {
  const all = occurrences(file, mark);
  const written = all.filter(({ aliased }) => !aliased);
  if (written.length === all.length) return written;
  const anchored = file.document.pieces.flatMap(({ offset, reading }) =>
    [...reading.anchors.values()]
      .flatMap(({ node }) => scalarsIn(node))
      .filter(({ text, aliased }) => text === mark.name && !aliased)
      .map(nameSpan)
      .filter(({ start }) => !reading.marks.some((each) => each.start === start))
      .map((span) => shift(span, offset)),
  );
  return [...new Map([...written, ...anchored].map((span) => [span.start, span])).values()];
}
