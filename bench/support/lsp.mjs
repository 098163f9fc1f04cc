import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver-protocol/node';

/** A language server in its own process with one file open, driven as an editor drives it. */
export async function openInServer(
  args,
  file,
  { settings = {}, initializationOptions, text = readFileSync(file, 'utf8') } = {},
) {
  const child = spawn(process.execPath, args, { cwd: dirname(file), stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const uri = pathToFileURL(file).href;
  const listeners = new Set();
  connection.onNotification((method, params) => listeners.forEach((listener) => listener(method, params)));
  connection.onRequest((method, params) =>
    method === 'workspace/configuration' ? params.items.map(({ section }) => settings[section] ?? {}) : null,
  );
  connection.listen();

  /** The next notification of this kind that `accepts` is true of. A wrong answer never is, and so fails the run. */
  const next = (wanted, accepts) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`No right ${wanted} came from ${args[0]}.`)), 120_000);
      const listener = (method, params) => {
        if (method !== wanted || !accepts(params)) return;
        listeners.delete(listener);
        clearTimeout(timer);
        resolve(params);
      };
      listeners.add(listener);
    });

  const rootUri = pathToFileURL(dirname(file)).href;
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri,
    workspaceFolders: [{ uri: rootUri, name: 'bench' }],
    capabilities: { workspace: { configuration: true, workspaceFolders: true } },
    initializationOptions,
  });
  await connection.sendNotification('initialized', {});
  let version = 1;
  return {
    pid: child.pid,
    uri,
    next,
    lines: text.split('\n'),
    open: () =>
      connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version, text } }),
    notify: (method, params) => connection.sendNotification(method, params),
    request: (method, params) => connection.sendRequest(method, { textDocument: { uri }, uri, ...params }),
    /** Replaces `removed` characters at a position with `typed`. */
    edit({ line, character }, removed, typed) {
      const range = { start: { line, character }, end: { line, character: character + removed } };
      const params = { textDocument: { uri, version: ++version }, contentChanges: [{ range, text: typed }] };
      return connection.sendNotification('textDocument/didChange', params);
    },
    close() {
      connection.dispose();
      child.kill();
    },
  };
}
