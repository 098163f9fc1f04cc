import { dirname, join } from 'node:path';
import { CodeActionKind, type CodeAction, type Range, type WorkspaceEdit } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { SuiteDocument } from '../core/suite/document';
import { caseIds, declare, nextFreeId } from '../core/suite/edits/cases';
import { retab } from '../core/suite/edits/retab';
import { flowText } from '../core/suite/edits/style';
import { CONFIG_NAME } from '../core/suite/find';
import { PLACEHOLDERS } from '../core/suite/placeholders';
import type { Edit, Problem } from '../core/suite/problems';
import type { Json } from '../core/util/json';
import { markAt } from './cursor';
import { problemsOf, toDiagnostic } from './diagnostics';
import type { SourceFile } from './source-file';

const MOST_PROBLEMS = 20;

interface Remedy {
  title: string;
  edit: WorkspaceEdit;
}

export function quickFixes(file: SourceFile, range: Range, canCreateFiles: boolean): CodeAction[] {
  const start = file.document.offsetAt({ line: range.start.line, character: 0 });
  const end = file.document.offsetAt({ line: range.end.line, character: Infinity });
  return problemsOf(file)
    .filter((each) => each.start <= end && each.end >= start)
    .slice(0, MOST_PROBLEMS)
    .flatMap((each) =>
      remediesFor(file, each)
        .filter(({ edit }) => canCreateFiles || !edit.documentChanges)
        .map((remedy, index) => ({
          ...remedy,
          kind: CodeActionKind.QuickFix,
          diagnostics: [toDiagnostic(file, each)],
          isPreferred: index === 0,
        })),
    );
}

function remedy(title: string, file: SourceFile, ...edits: (Edit | undefined)[]): Remedy[] {
  const changes = edits.flatMap((edit) => (edit ? [file.textEdit(edit)] : []));
  return changes.length > 0 ? [{ title, edit: { changes: { [file.uri]: changes } } }] : [];
}

function remediesFor(file: SourceFile, each: Problem): Remedy[] {
  const own = each.fix ? remedy(each.fix.title, file, each.fix) : [];
  switch (each.code) {
    case 'unknown-trait':
    case 'unknown-distractor':
    case 'misspelt-tool':
      return [...own, ...declarations(file, each)];
    case 'duplicate-id':
      return freshId(file, each);
    case 'tab-indent':
      return remedy('Indent the file with spaces', file, ...retab(file.document));
    default:
      return own;
  }
}

function freshId(file: SourceFile, at: Problem): Remedy[] {
  const piece = file.document.pieceAt(at.start);
  const found = piece.reading.cases.find(({ idAt }) => piece.offset + idAt.start === at.start);
  if (!found || found.idAt.aliased) return [];
  const id = nextFreeId(caseIds(file.document), found.id);
  return remedy(`Change to "${id}"`, file, { start: at.start, end: at.end, text: flowText(id) });
}

function declarations(file: SourceFile, at: Problem): Remedy[] {
  const mark = markAt(file, at.start)?.mark;
  if (!mark) return [];
  const { kind, name } = mark;
  const meaning: Json = kind === 'tool' ? { description: PLACEHOLDERS.tool } : PLACEHOLDERS.meaning;
  const title = `Declare the ${kind} "${name}"`;
  const edit = (document: SuiteDocument) => declare(document, `${kind}s`, name, meaning);
  const here = remedy(title, file, edit(file.document));
  if (file.config) return [...here, ...remedy(`${title} in ${CONFIG_NAME}`, file.config, edit(file.config.document))];
  if (here.length > 0 || file.document.kind === 'config' || !file.uri.startsWith('file:')) return here;

  const uri = URI.file(join(dirname(file.path), CONFIG_NAME)).toString();
  const newText = edit(new SuiteDocument('', 'config'))?.text ?? '';
  const fill = {
    textDocument: { uri, version: null },
    edits: [{ range: file.rangeOf({ start: 0, end: 0 }), newText }],
  };
  return [{ title: `${title} in a new ${CONFIG_NAME}`, edit: { documentChanges: [{ kind: 'create', uri }, fill] } }];
}
