import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver';
import { gradingFingerprint, inputsFingerprint, judgeFingerprint } from '../core/suite/case-fingerprint';
import type { Context } from '../core/suite/context';
import type { Piece } from '../core/suite/document';
import { suiteName } from '../core/suite/load';
import { DEFAULTS } from '../core/suite/schema/suite';
import type { CaseReading } from '../core/suite/read/cases';
import { turnsOf } from '../core/suite/suite';
import { oneLine } from '../core/util/format';
import type { SuiteOutline } from './protocol';
import type { SourceFile } from './source-file';
import type { Workspace } from './workspace';

const MOST_SYMBOLS = 500;

export interface PlacedCase {
  piece: Piece;
  reading: CaseReading;
}

/** The cases that have an id, in file order. */
export function casesIn(pieces: Piece[]): PlacedCase[] {
  return pieces.flatMap((piece) =>
    piece.reading.cases.filter(({ id }) => id.trim() !== '').map((reading) => ({ piece, reading })),
  );
}

function questionOf({ inputs }: CaseReading): string {
  return oneLine(turnsOf(inputs ?? {})[0] ?? '');
}

/** A keystroke leaves the readings of all other cases as they were. */
const outlined = new WeakMap<CaseReading, { context: Context; fields: Omit<SuiteOutline['cases'][number], 'range'> }>();

export function outlineOf(file: SourceFile): SuiteOutline {
  const { context, name } = file;
  const shared = context.grading({ file: name, line: 1 });
  const fieldsOf = ({ piece, reading }: PlacedCase) => {
    const known = outlined.get(reading);
    if (known?.context === context) return known.fields;
    const fields = {
      id: reading.id,
      question: questionOf(reading),
      traits: reading.metadata.traits,
      tags: reading.metadata.tags,
      inputs_fingerprint: reading.inputs && inputsFingerprint(reading.inputs),
      grading_fingerprint: gradingFingerprint(context.gradingOf(name, piece, reading, shared)),
    };
    outlined.set(reading, { context, fields });
    return fields;
  };
  const ids = new Set<string>();
  return {
    name: suiteName(file.path, context),
    target: context.settings.target,
    matrix: context.settings.run_matrix ?? [],
    judge_fingerprint: judgeFingerprint(shared),
    pass_if: context.settings.pass_if ?? DEFAULTS.pass_if,
    cases: casesIn(file.document.pieces)
      .filter(({ reading }) => !ids.has(reading.id) && ids.add(reading.id))
      .map((placed) => ({ ...fieldsOf(placed), range: file.rangeOf(placed.reading, placed.piece) })),
  };
}

export function documentSymbols(file: SourceFile): DocumentSymbol[] {
  const settings = file.document.settingsPieces.flatMap((piece) =>
    [...(piece.reading.settings?.keys ?? [])]
      .filter(([name]) => name !== 'cases' && name.trim() !== '')
      .map(([name, span]): DocumentSymbol => {
        const range = file.rangeOf(span, piece);
        return { name, kind: SymbolKind.Property, range, selectionRange: range };
      }),
  );
  const cases = casesIn(file.document.pieces).map(({ piece, reading }): DocumentSymbol => ({
    name: reading.id,
    detail: questionOf(reading),
    kind: SymbolKind.Method,
    range: file.rangeOf(reading, piece),
    selectionRange: file.rangeOf(reading.idAt, piece),
  }));
  return [...settings, ...cases].sort((a, b) => a.range.start.line - b.range.start.line);
}

/** The cases whose ids hold the query's letters in order, which is how editors match symbols. */
export async function workspaceSymbols(workspace: Workspace, query: string): Promise<SymbolInformation[]> {
  const letters = [...query.toLowerCase().replaceAll(' ', '')];
  const matches = (id: string) => {
    let from = 0;
    return letters.every((letter) => (from = id.indexOf(letter, from) + 1) > 0);
  };
  const isWhole = ({ reading }: PlacedCase) => Number(reading.id.toLowerCase().includes(query.toLowerCase()));
  const files = await workspace.suitesUnder(workspace.searched);
  return files
    .flatMap((file) => casesIn(file.document.pieces).map((each) => ({ file, ...each })))
    .filter(({ reading }) => matches(reading.id.toLowerCase()))
    .sort((a, b) => isWhole(b) - isWhole(a))
    .slice(0, MOST_SYMBOLS)
    .map(({ file, piece, reading }) => ({
      name: reading.id,
      kind: SymbolKind.Method,
      location: file.locationOf(reading.idAt, piece),
      containerName: suiteName(file.path, file.context),
    }));
}
