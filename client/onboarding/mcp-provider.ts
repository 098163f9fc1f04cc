import * as vscode from 'vscode';
import { bundlePath } from '../../core/system/files';
import { version } from '../../package.json';

function serverFor({ name, uri }: vscode.WorkspaceFolder, isOnly: boolean): vscode.McpStdioServerDefinition {
  const server = new vscode.McpStdioServerDefinition(
    isOnly ? 'Casetrace' : `Casetrace (${name})`,
    process.execPath,
    [bundlePath('cli.mjs'), 'mcp'],
    { ELECTRON_RUN_AS_NODE: '1' },
    version,
  );
  server.cwd = uri;
  return server;
}

/** Offers `casetrace mcp` to the editor's coding agent, once for each folder. It runs agents, so it needs trust. */
export function registerMcpProvider(): vscode.Disposable[] {
  // Some editors built on VS Code report a recent version and still lack this API.
  if (typeof vscode.lm?.registerMcpServerDefinitionProvider !== 'function') return [];
  const changed = new vscode.EventEmitter<void>();
  return [
    changed,
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider('casetrace', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions() {
        const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
        return folders.map((folder) => serverFor(folder, folders.length === 1));
      },
    }),
  ];
}
