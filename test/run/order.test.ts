import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { StoreChanges } from '../../core/store/changes';
import { History } from '../../core/store/history';
import { Store } from '../../core/store/store';
import { storeRun } from '../insight/stored-run';
import { project } from '../support/project';
import { caseOf } from './agents';

const SUITE = 'a.cases.yaml';
const answering = (text) => `export default () => ({ output: '${text}', cost_usd: 1 });`;

function shop(settings = {}) {
  const suite = { target: { module: { path: 'agent.mjs' } }, ...settings, cases: [caseOf('a'), caseOf('b')] };
  const folder = project({ 'agent.mjs': answering('no'), [SUITE]: stringify(suite) });
  return { ...folder, latest: async () => (await folder.json(['show', 'latest'])).run };
}

test('a re-grade stands just ahead of its run, so one of old traces does not undo a fix', async () => {
  const { cli, json, write, latest } = shop();
  const { run: broken } = await json(['run']);
  write('agent.mjs', answering('yes'));
  const { run: fixed } = await json(['run']);
  const { stdout } = await cli(['grade', broken]);
  const [, first] = /"latest" is still \S+ so name this run by its id: casetrace compare (\S+) latest/.exec(stdout);
  const { run: second } = await json(['grade', first]);
  const listed = async () => (await json(['runs'])).runs.map(({ run }) => run);
  expect(await listed()).toEqual([fixed, second, first, broken]);
  expect(await json(['compare', first, 'latest'])).toMatchObject({ fixed: ['a', 'b'], caveats: [] });

  const regraded = await cli(['grade', 'latest']);
  const newest = await latest();
  expect(newest).not.toBe(fixed);
  expect(regraded.stdout.endsWith(`Run ${newest}`)).toBe(true);
  expect((await json(['run', '--resume', 'latest'])).error).toContain(`Resume ${fixed}`);
  await cli(['runs', '--prune', '2']);
  expect(await listed()).toEqual([newest, fixed]);

  await cli(['grade', (await json(['run'])).run]);
  await cli(['grade', fixed]);
  write('agent.mjs', answering('no'));
  expect(await json(['run', '--baseline', 'latest'])).toMatchObject({ exitCode: 1, gates: [{ held: false }] });
});

test('an import and a merge are the latest, though their traces are older than the last run', async () => {
  const { json, write, latest } = shop();
  const shards = [await json(['run', '--shard', '1/2']), await json(['run', '--shard', '2/2'])];
  await json(['run']);
  expect((await json(['merge', ...shards.map(({ run }) => run)])).run).toBe(await latest());
  const messages = ['user', 'assistant'].map((role) => ({ role, content: 'Hello' }));
  write('chat.json', JSON.stringify({ timestamp: '2020-01-01T00:00:00Z', messages }));
  expect((await json(['import', 'chat.json'])).run).toBe(await latest());
  expect((await json(['grade', 'latest', SUITE])).run).toBe(await latest());
});

test('a re-grade that was killed hides no verdict, and grading it again takes all the traces', async () => {
  const { root, json, latest } = shop({ repeats: 3 });
  const store = new Store(root);
  const whole = await json(['run']);
  const { run: killed } = await json(['grade', '--concurrency', '1']);
  const log = join(store.folderOf(killed), 'attempts.jsonl');
  writeFileSync(log, `${readFileSync(log, 'utf8').split('\n').slice(0, 4).join('\n')}\n`);
  rmSync(join(store.folderOf(killed), 'end.json'));

  const pastOf = (id) => [...new History(store).of(SUITE, id)].map(({ run, result }) => [run.header.id, result.status]);
  expect(pastOf('a')).toEqual([[killed, 'fail']]);
  expect(pastOf('b')).toEqual([[whole.run, 'fail']]);
  expect(await latest()).toBe(whole.run);
  expect(await json(['grade', killed])).toMatchObject({ state: 'finished', summary: { fail: 2 } });

  const { run: selected } = await json(['grade', '--case', 'b']);
  writeFileSync(join(store.folderOf(selected), 'attempts.jsonl'), '');
  rmSync(join(store.folderOf(selected), 'end.json'));
  expect((await json(['grade', selected])).results).toMatchObject([{ case: 'b', status: 'fail' }]);
  await json(['runs', '--prune', '1']);
  expect(store.runIds()).toEqual([await latest(), whole.run]);
});

test('a re-grade of a shard is not taken for a whole run', async () => {
  const { cli, json } = shop();
  await json(['run']);
  await json(['grade', (await json(['run', '--shard', '1/2'])).run]);
  expect((await cli(['report'])).stdout).toContain('no result changed');
  await json(['run']);
  expect((await json(['report'])).trend.map(({ summary }) => summary.total)).toEqual([2, 2]);
});

test('a re-grade of an unfinished run is no baseline', async () => {
  const { json } = shop();
  await json(['run', '--max-cost', '1', '--concurrency', '1']);
  expect(await json(['grade'])).toMatchObject({ state: 'stopped', stderr: expect.not.stringContaining('cost limit') });
  expect((await json(['run', '--baseline', 'latest'])).error).toContain('did not finish');
});

test('the editor notices the end of a re-grade that is far down the list', () => {
  const { root } = project();
  const [oldest] = Array.from({ length: 25 }, () => storeRun(root, [{}]));
  const store = new Store(root);
  const writer = store.create({ kind: 'grade', tags: [], suites: [], parents: [oldest.header.id] });
  const changes = new StoreChanges(store);
  writer.end('finished', oldest.summary);
  expect(changes.poll()).toBe(true);
});

test('pruning spares the latest run, and a cut-short re-grade whose source is gone is graded from the first', async () => {
  const { root, json, latest } = shop();
  const store = new Store(root);
  const { run: first } = await json(['run']);
  const { run: whole } = await json(['grade']);
  const { run: killed } = await json(['grade']);
  writeFileSync(join(store.folderOf(killed), 'attempts.jsonl'), '');
  rmSync(join(store.folderOf(killed), 'end.json'));
  await json(['runs', '--prune', '1']);
  expect([await latest(), store.runIds()]).toEqual([whole, [killed, whole, first]]);
  await json(['runs', '--delete', whole]);
  expect((await json(['grade', killed])).summary.fail).toBe(2);
});

test('a bare comparison takes the last run with as many repeats, and says what a selection leaves out', async () => {
  const { json, write } = shop();
  const repeated = ['run', '--case', 'a', '--repeats', '5'];
  await json(repeated);
  write('agent.mjs', answering('yes'));
  await json(['run', '--repeats', '6']);
  write('agent.mjs', answering('no'));
  await json(repeated);
  expect(await json(['compare'])).toMatchObject({
    regressed: ['a'],
    caveats: expect.arrayContaining([expect.stringContaining('only a selection')]),
  });
});
