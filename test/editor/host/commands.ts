import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { Store } from '../../../core/store/store';
import { isAlive } from '../../support/processes';
import { callsIn, waitingProcesses } from '../../support/shop-agent';
import { eventually, hostTests } from '../support/host-tests';

/** The workspace has two folders, each a project with a suite of its own. */
const [shop, desk] = vscode.workspace.workspaceFolders.map(({ uri }) => uri.fsPath);
const suite = vscode.Uri.file(join(shop, 'shop.cases.yaml'));
const command = vscode.commands.executeCommand;
const lens = (id) => ({ uri: suite.toString(), case: id });

function latest(root = shop) {
  const { results } = new Store(root).read('latest');
  return results.map((result) => `${result.case} ${result.config}: ${result.status}`);
}

/** The agent's calls in each project during `action`. */
async function callsDuring(action) {
  for (const root of [shop, desk]) rmSync(join(root, 'calls.log'), { force: true });
  await action();
  return [...callsIn(shop), ...callsIn(desk)];
}

async function replace(uri, from, to) {
  const document = await vscode.workspace.openTextDocument(uri);
  const start = document.getText().indexOf(from);
  assert.notEqual(start, -1);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(document.positionAt(start), document.positionAt(start + from.length)), to);
  assert.ok(await vscode.workspace.applyEdit(edit));
  return document;
}

const panelIsOpen = () =>
  vscode.window.tabGroups.all.some(({ tabs }) =>
    tabs.some(({ input }) => input?.viewType?.endsWith('casetrace.panel')),
  );

export const run = hostTests({
  async 'Run case runs that case in each matrix entry, and opens the panel'() {
    assert.equal((await vscode.window.showTextDocument(suite)).document.languageId, 'casetrace');
    assert.deepEqual(await callsDuring(() => command('casetrace.runCase', lens('stock'))), [
      'stock deep',
      'stock fast',
    ]);
    assert.deepEqual(latest(), ['stock fast: fail', 'stock deep: pass']);
    await eventually(() => assert.ok(panelIsOpen()));
  },

  async 're-running what failed runs that matrix entry alone'() {
    const rerun = async () => {
      const before = new Store(shop).runIds().length;
      await command('testing.reRunFailTests');
      await eventually(() => assert.equal(new Store(shop).runIds().length, before + 1));
      await eventually(() => assert.equal(new Store(shop).info('latest').state, 'finished'));
    };
    assert.deepEqual(await callsDuring(rerun), ['stock fast']);
  },

  async 'from the palette, Run case takes the case at the cursor'() {
    await vscode.window.showTextDocument(suite, { viewColumn: 1, selection: new vscode.Range(1, 4, 1, 4) });
    assert.deepEqual(await callsDuring(() => command('casetrace.runCase')), ['price deep', 'price fast']);
  },

  async 'Re-grade uses the unsaved checks, and calls no agent'() {
    await replace(suite, 'contains: deep', 'contains: fast');
    assert.deepEqual(await callsDuring(() => command('casetrace.regrade', lens('stock'))), []);
    const results = [...new Store(shop).infos()]
      .filter(({ header }) => header.kind === 'grade')
      .flatMap(({ folder }) => new Store(shop).read(folder).results);
    assert.deepEqual(results.map(({ config, status }) => `${config}: ${status}`).sort(), ['deep: fail', 'fast: pass']);
  },

  async 'a case that was typed a moment ago runs, with the unsaved casetrace.yaml'() {
    await replace(suite, 'id: price', 'id: cost');
    await replace(vscode.Uri.file(join(shop, 'casetrace.yaml')), 'name: deep', 'name: slow');
    assert.deepEqual(await callsDuring(() => command('casetrace.runCase', lens('cost'))), ['cost fast', 'cost slow']);
    assert.match(readFileSync(suite.fsPath, 'utf8'), /id: price/);
  },

  async 'an invalid suite runs nothing'() {
    await replace(suite, 'outputs:', 'outptus:');
    const before = new Store(shop).runIds();
    assert.deepEqual(await callsDuring(() => command('casetrace.runSuite', lens())), []);
    assert.deepEqual(new Store(shop).runIds(), before);
    await replace(suite, 'outptus:', 'outputs:');
    await vscode.workspace.saveAll();
  },

  async 'Run all tests stores each folder’s results in its own project'() {
    const calls = await callsDuring(async () => {
      await command('testing.runAll');
      await eventually(() => assert.deepEqual(latest(desk), ['hours null: pass']));
    });
    assert.deepEqual(calls, ['cost fast', 'cost slow', 'stock fast', 'stock slow', 'hours']);
    assert.equal(latest().length, 4);
  },

  async 'Cancel leaves no process behind'() {
    await replace(suite, 'query: stock', 'query: wait');
    const running = command('casetrace.runCase', lens('stock'));
    const pids = await eventually(() => waitingProcesses(shop));
    await command('testing.cancelRun');
    await running;
    await eventually(() => assert.deepEqual(pids.filter(isAlive), []));
    assert.equal(new Store(shop).info('latest').state, 'cancelled');
  },

  async 'Open as trace stores a file as a run of its own folder’s project'() {
    const file = join(desk, 'chat.json');
    writeFileSync(
      file,
      JSON.stringify([
        { role: 'user', content: 'Hello' },
        { role: 'assistant', content: 'Hi' },
      ]),
    );
    await command('casetrace.openAsTrace', vscode.Uri.file(file));
    assert.equal(new Store(desk).read('latest').results[0].question, 'Hello');
  },

  async 'a run folder from elsewhere is copied in'() {
    const [id] = new Store(desk).runIds();
    cpSync(new Store(desk).folderOf(id), join(shop, 'artifact'), { recursive: true });
    await command('casetrace.runs.openFolder', vscode.Uri.file(join(shop, 'artifact', 'run.json')));
    assert.ok(new Store(shop).runIds().includes(id));
  },
});
