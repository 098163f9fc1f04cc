import { dirname, join } from 'node:path';
import {
  CodeActionKind,
  type CodeAction,
  type ClientCapabilities,
  type Command,
  type Range,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { SuiteDocument } from '../core/suite/document';
import { caseIds, declare, nextFreeId } from '../core/suite/edits/cases';
import { retab } from '../core/suite/edits/retab';
import { flowText } from '../core/suite/edits/style';
import { CONFIG_NAME } from '../core/suite/find';
import { PLACEHOLDERS } from '../core/suite/placeholders';
import type { Edit, Problem } from '../core/suite/problems';
import { countLineBreaks, lineStart } from '../core/suite/yaml/lines';
import type { Json } from '../core/util/json';
import { markAt } from './cursor';
import { problemsOf, toDiagnostic } from './diagnostics';
import type { SourceFile } from './source-file';

const MOST_PROBLEMS = 20;

/** The server's own command, which has the editor select the range of its one argument, a `Location`. */
export const SELECT_COMMAND = 'casetrace.selectPlaceholder';

interface Remedy {
  title: string;
  edit: WorkspaceEdit;
  command?: Command;
}

export function quickFixes(file: SourceFile, range: Range, client: ClientCapabilities): CodeAction[] {
  const canCreateFiles = client.workspace?.workspaceEdit?.resourceOperations?.includes('create') === true;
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
          command: client.window?.showDocument?.support ? remedy.command : undefined,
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
  const placeholder = kind === 'tool' ? PLACEHOLDERS.tool : PLACEHOLDERS.meaning;
  const meaning: Json = kind === 'tool' ? { description: placeholder } : placeholder;
  const title = `Declare the ${kind} "${name}"`;
  const edit = (document: SuiteDocument) => declare(document, `${kind}s`, name, meaning);
  const declareIn = (home: SourceFile, where = ''): Remedy[] => {
    const found = edit(home.document);
    const command = found && selecting(home.uri, home.textEdit(found), placeholder);
    return remedy(title + where, home, found).map((each) => ({ ...each, command }));
  };
  const here = declareIn(file);
  if (file.config) return [...here, ...declareIn(file.config, ` in ${CONFIG_NAME}`)];
  if (here.length > 0 || file.document.kind === 'config' || !file.uri.startsWith('file:')) return here;

  const uri = URI.file(join(dirname(file.path), CONFIG_NAME)).toString();
  const content = {
    range: file.rangeOf({ start: 0, end: 0 }),
    newText: edit(new SuiteDocument('', 'config'))?.text ?? '',
  };
  const fill = { textDocument: { uri, version: null }, edits: [content] };
  return [
    {
      title: `${title} in a new ${CONFIG_NAME}`,
      edit: { documentChanges: [{ kind: 'create', uri }, fill] },
      command: selecting(uri, content, placeholder),
    },
  ];
}

/** Selects `placeholder` once the edit has written it. A snippet could not, where the edit is in another file. */
function selecting(uri: string, { range: { start }, newText }: TextEdit, placeholder: string): Command {
  const index = newText.lastIndexOf(placeholder);
  const lines = countLineBreaks(newText.slice(0, index));
  const line = start.line + lines;
  const character = lines > 0 ? index - lineStart(newText, index) : start.character + index;
  const range = { start: { line, character }, end: { line, character: character + placeholder.length } };
  return { title: 'Select the placeholder', command: SELECT_COMMAND, arguments: [{ uri, range }] };
}
