import {
  CodeActionKind,
  Location,
  TextDocumentSyncKind,
  type Connection,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { createConnection } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { addCheck } from '../core/suite/edits/cases';
import { version } from '../package.json';
import { complete } from './completion/complete';
import { foldingRanges } from './folding';
import { hover } from './hover';
import { codeLenses, lensesFollowViewport, resolveLens } from './lenses';
import { allowToolFixes } from './live/allow-tools';
import { inlayHints } from './live/inlay-hints';
import { definition, prepareRename, references, rename } from './navigation';
import {
  addCheckRequest,
  outlineRequest,
  viewportNotification,
  type InitializationOptions,
  type LensArgument,
} from './protocol';
import { Publisher } from './publisher';
import { quickFixes, SELECT_COMMAND } from './quick-fixes';
import type { SourceFile } from './source-file';
import { documentSymbols, outlineOf, workspaceSymbols } from './symbols';
import { Workspace } from './workspace';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  completionProvider: { triggerCharacters: [' ', '[', '{'] },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  executeCommandProvider: { commands: [SELECT_COMMAND] },
  codeLensProvider: { resolveProvider: true },
  hoverProvider: true,
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  foldingRangeProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** Serves one editor, over the transport that the command line names: --stdio or --node-ipc. */
export function startServer(): void {
  const connection = createConnection();
  const workspace = new Workspace();
  const publisher = new Publisher(connection, workspace);
  followEditor(connection, workspace, publisher);
  answerRequests(connection, workspace, publisher);
  connection.listen();
}

function followEditor(connection: Connection, workspace: Workspace, publisher: Publisher): void {
  const pathsOf = (folders: { uri: string }[]) => folders.map(({ uri }) => URI.parse(uri).fsPath);
  connection.onInitialize(({ capabilities, initializationOptions, workspaceFolders, rootUri }) => {
    workspace.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    publisher.capabilities = capabilities;
    publisher.drawsVerdicts = (initializationOptions as InitializationOptions | undefined)?.casetraceClient === true;
    return {
      capabilities: { ...CAPABILITIES, inlayHintProvider: !publisher.drawsVerdicts },
      serverInfo: { name: 'casetrace', version },
    };
  });
  connection.onInitialized(() => {
    publisher.watch();
    if (!publisher.capabilities.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      workspace.folders = [...workspace.folders.filter((path) => !pathsOf(removed).includes(path)), ...pathsOf(added)];
      publisher.catchUp();
    });
  });

  connection.onDidOpenTextDocument(({ textDocument: { uri, text, version } }) => {
    publisher.changed(workspace.open(uri, text, version));
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const file = workspace.change(uri, contentChanges, version);
    if (file) publisher.changed(file);
  });
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
    workspace.close(uri);
    publisher.closed(uri);
  });
  connection.onDidChangeWatchedFiles(() => publisher.catchUp());
  connection.onNotification(viewportNotification, ({ uri, ranges }) => {
    const file = workspace.get(uri);
    if (file?.version === undefined) return;
    file.viewport = ranges;
    publisher.publish(file);
    if (lensesFollowViewport(file)) publisher.askToRefreshSoon();
  });
}

function answerRequests(connection: Connection, workspace: Workspace, publisher: Publisher): void {
  const inFile =
    <Params extends { textDocument: TextDocumentIdentifier }, Result>(
      answer: (file: SourceFile, params: Params) => Result,
    ) =>
    (params: Params) => {
      const file = workspace.get(params.textDocument.uri);
      return file ? answer(file, params) : null;
    };
  const atCursor = <Params extends TextDocumentPositionParams, Result>(
    answer: (file: SourceFile, offset: number, params: Params) => Result,
  ) => inFile((file, params: Params) => answer(file, file.document.offsetAt(params.position), params));

  connection.onCompletion(
    atCursor((file, offset, { context }) => {
      const bySpace = context?.triggerCharacter === ' ';
      const snippets = publisher.capabilities.textDocument?.completion?.completionItem?.snippetSupport === true;
      return complete(file, offset, { bySpace, snippets, resuggests: publisher.drawsVerdicts });
    }),
  );
  connection.onHover(atCursor(hover));
  connection.onDefinition(atCursor(definition));
  connection.onReferences(
    atCursor((file, offset, { context }) => references(workspace, file, offset, context.includeDeclaration)),
  );
  connection.onPrepareRename(atCursor(prepareRename));
  connection.onRenameRequest(atCursor((file, offset, { newName }) => rename(workspace, file, offset, newName)));
  connection.onCodeAction(
    inFile((file, { range }) => [
      ...quickFixes(file, range, publisher.capabilities),
      ...allowToolFixes(file, range.start.line, workspace.openFiles),
    ]),
  );
  connection.onExecuteCommand(({ command, arguments: given }) => {
    const place: unknown = given?.[0];
    if (command !== SELECT_COMMAND || !Location.is(place)) return null;
    return connection.window.showDocument({ uri: place.uri, selection: place.range, takeFocus: true });
  });
  connection.onDocumentSymbol(inFile(documentSymbols));
  connection.onWorkspaceSymbol(({ query }) => workspaceSymbols(workspace, query));
  connection.onFoldingRanges(
    inFile((file) => foldingRanges(file, publisher.capabilities.textDocument?.foldingRange?.rangeLimit)),
  );
  connection.onCodeLens(inFile((file) => codeLenses(file, publisher.drawsVerdicts)));
  connection.onCodeLensResolve((lens) => {
    const argument = lens.data as LensArgument | undefined;
    return argument ? resolveLens(workspace.get(argument.uri), lens, argument) : lens;
  });
  connection.languages.inlayHint.on(inFile((file, { range }) => inlayHints(file, range)));

  connection.onRequest(outlineRequest, ({ uri }) => {
    const file = workspace.get(uri);
    return file?.document.kind === 'suite' ? outlineOf(file) : null;
  });
  connection.onRequest(addCheckRequest, ({ uri, case: id, key, options }) => {
    const file = workspace.get(uri);
    const edit = file && addCheck(file.document, id, key, options);
    return edit ? [file.textEdit(edit)] : null;
  });
}
