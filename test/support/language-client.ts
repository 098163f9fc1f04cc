import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { onTestFinished, vi } from 'vitest';
import { cleanEnvironment, CLI, project } from './project';

/** Marks the cursor in a test's YAML, where it means nothing else. */
const CURSOR = '¦';

const PATIENCE = { timeout: 20_000, interval: 20 };

/** An editor with a real `casetrace lsp --stdio` behind it, on a project of its own. */
export async function editor(files = {}, { casetraceClient = true, snippets = true, folders = ['.'] } = {}) {
  const home = project(files);
  const uriOf = (name) => pathToFileURL(home.path(name)).href;
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { cwd: home.root, env: cleanEnvironment() });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const exited = new Promise((resolve) => server.on('exit', resolve));
  onTestFinished(async () => {
    connection.dispose();
    server.kill();
    await exited;
  });

  const published = new Map();
  const verdicts = new Map();
  const documents = new Map();
  const seen = { lensRefreshes: 0, errors: [], shown: [] };
  connection.onNotification('textDocument/publishDiagnostics', (params) => void published.set(params.uri, params));
  connection.onNotification('casetrace/verdicts', (params) => void verdicts.set(params.uri, params));
  connection.onNotification('window/logMessage', ({ message }) => void seen.errors.push(message));
  connection.onRequest('workspace/codeLens/refresh', () => void seen.lensRefreshes++);
  connection.onRequest('window/showDocument', (params) => ({ success: seen.shown.push(params) > 0 }));
  connection.onRequest('client/registerCapability', () => null);
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: process.pid,
    workspaceFolders: folders.map((name) => ({ uri: uriOf(name), name })),
    initializationOptions: { casetraceClient },
    capabilities: {
      workspace: {
        workspaceFolders: true,
        codeLens: { refreshSupport: true },
        workspaceEdit: { resourceOperations: ['create'] },
      },
      window: { showDocument: { support: true } },
      textDocument: { completion: { completionItem: { snippetSupport: snippets } } },
    },
  });
  await connection.sendNotification('initialized', {});

  /** The server answers in order, so after any answer it has published all that earlier edits call for. */
  const settle = () => connection.sendRequest('casetrace/outline', { uri: uriOf('absent.cases.yaml') });

  function open(name, marked = home.read(name)) {
    const uri = uriOf(name);
    const document = TextDocument.create(uri, 'casetrace', 1, marked.replace(CURSOR, ''));
    const position = document.positionAt(marked.indexOf(CURSOR));
    const textDocument = { uri };
    documents.set(uri, document);
    void connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'casetrace', version: 1, text: document.getText() },
    });
    const change = (...contentChanges) => {
      TextDocument.update(document, contentChanges, document.version + 1);
      void connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version: document.version },
        contentChanges,
      });
    };
    const lineText = (line) => document.getText().split(/\r?\n/)[line].trim();
    return {
      uri,
      document,
      position,
      change,
      lineText,
      ask: (method, params = {}) =>
        connection.sendRequest(`textDocument/${method}`, { textDocument, position, ...params }),
      /** Types over the first occurrence of `old`. */
      replace(old, text) {
        const start = document.getText().indexOf(old);
        if (start < 0) throw new Error(`The document has no "${old}".`);
        change({ range: { start: document.positionAt(start), end: document.positionAt(start + old.length) }, text });
      },
      close: () => connection.sendNotification('textDocument/didClose', { textDocument }),
      diagnostics: () => settle().then(() => published.get(uri).diagnostics),
      /** Errors and warnings, each as its code and the text that it underlines. */
      async problems() {
        const serious = (await this.diagnostics()).filter(({ severity }) => severity <= 2);
        return serious.map(({ code, range }) => `${code}: ${document.getText(range)}`);
      },
      /** Each line that has a live verdict, as it reads on screen. */
      verdicts: () =>
        settle().then(() => verdicts.get(uri).lines.map(({ line, text }) => `${lineText(line)}  => ${text}`)),
    };
  }

  /** The text of each file that a workspace edit changes, by its name. */
  function applied({ changes = {}, documentChanges = [] }) {
    const edited = documentChanges
      .filter(({ edits }) => edits)
      .map(({ textDocument, edits }) => [textDocument.uri, edits]);
    const isNew = (uri) => documentChanges.some((each) => each.kind === 'create' && each.uri === uri);
    return Object.fromEntries(
      [...Object.entries(changes), ...edited].map(([uri, edits]) => {
        const name = nameOf(uri);
        const document = documents.get(uri) ?? TextDocument.create(uri, '', 0, isNew(uri) ? '' : home.read(name));
        return [name, TextDocument.applyEdits(document, edits)];
      }),
    );
  }
  const nameOf = (uri) => decodeURIComponent(uri).slice(decodeURIComponent(uriOf('x')).length - 1);

  return {
    ...home,
    connection,
    seen,
    open,
    applied,
    uriOf,
    nameOf,
    eventually: (check) => vi.waitFor(check, PATIENCE),
  };
}

/** The text after accepting a completion, with its placeholders left as they are, and indented as editors do it. */
export function accept({ document }, { textEdit: { range, newText }, insertTextFormat }) {
  const indent = /^ */.exec(document.getText({ start: { ...range.start, character: 0 }, end: range.start }))[0];
  const expanded = newText
    .replace(/\$\{\d+\|([^,|]*)[^}]*\}|\$\{\d+:([^}]*)\}|\$0/g, (_all, choice, text) => choice ?? text ?? CURSOR)
    .replaceAll('\n', `\n${indent}`);
  return TextDocument.applyEdits(document, [{ range, newText: insertTextFormat === 2 ? expanded : newText }]);
}
