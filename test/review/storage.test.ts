import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REVIEW_FILE } from '../../core/store/review-store';
import { modelServer } from '../support/model-server';
import { project } from '../support/project';
import { repository, shop } from './shop';

const routes = async ({ json }) =>
  Object.fromEntries((await json(['review'])).failures.map((each) => [each.case, each.route]));

test('two branches that each start the review file merge cleanly', async () => {
  const folder = await shop();
  const { review, json } = folder;
  const { diverge } = await repository(folder);
  const merge = await diverge(
    () => review('weak', '--route', 'agent', '--agree', 'all'),
    () => review('partial', '--route', 'test', '--override', 'a2'),
  );
  expect(merge).toMatchObject({ exitCode: 0 });
  expect(await routes(folder)).toEqual({ weak: 'agent', partial: 'test', 'no-specs': undefined });
  expect(await json(['calibrate'])).toMatchObject({ n: 3, agreement: 2 / 3 });
});

test('branches that change the same and neighbouring reviews merge cleanly, and the later word stands', async () => {
  const folder = await shop();
  const { review, read } = folder;
  const { diverge, commit } = await repository(folder);
  await review('weak', '--route', 'agent', '--note', 'first', '--agree', 'all');
  await commit();
  const merge = await diverge(
    () => review('weak', '--route', 'data', '--note', 'second', '--clear', 'a1'),
    () => review('weak', '--route', 'test', '--override', 'a2'),
  );
  expect(merge).toMatchObject({ exitCode: 0 });
  const { triage, items } = await review('weak');
  expect(triage.route).toBe('test');
  expect(items.map(({ human }) => human)).toEqual([null, 'pass', null]);
  await review('right', '--agree', 'all');
  expect(read(REVIEW_FILE)).toContain('second');
});

test('without the merge rule, a conflicted file reads whole and the next review resolves it', async () => {
  const folder = await shop();
  const { review, read, path } = folder;
  const { diverge, git } = await repository(folder);
  await git('config', 'merge.conflictStyle', 'diff3');
  const without = (id, route) => async () => {
    await review(id, '--route', route);
    rmSync(path('.gitattributes'));
  };
  expect(await diverge(without('weak', 'agent'), without('partial', 'data'))).toMatchObject({ exitCode: 1 });
  expect(read(REVIEW_FILE)).toContain('|||||||');
  await review('no-specs', '--route', 'test');
  expect(read(REVIEW_FILE)).not.toMatch(/^[<|=>]/m);
  expect(await routes(folder)).toEqual({ weak: 'agent', partial: 'data', 'no-specs': 'test' });
});

test('CRLF, byte order marks and duplicates change nothing, and a damaged line is named and kept', async () => {
  const { review, json, lines, write, read } = await shop();
  write('.gitattributes', '*.png binary');
  await review('weak', '--agree', 'a1', '--override', 'a2');
  expect(read('.gitattributes')).toBe(`*.png binary\n/${REVIEW_FILE} merge=union\n`);
  const clean = await json(['calibrate']);
  const saved = `\uFEFF${lines().join('\r\n')}\r\n`;
  write(REVIEW_FILE, `${saved}\r\n${saved}`);
  expect(await json(['calibrate'])).toEqual(clean);

  write(REVIEW_FILE, `{"v":1,"id":"cut\n${saved}`);
  const gated = await json(['calibrate', '--min-agreement', '0.5']);
  expect(gated).toMatchObject({ n: 2, exitCode: 3 });
  expect(gated.caveats[0]).toContain(`Line 1 of ${REVIEW_FILE} is damaged`);
  await review('right', '--agree', 'all');
  expect(lines()).toContain('{"v":1,"id":"cut');
});

test('a file from a newer version asks for an upgrade and is left as it is', async () => {
  const { review, json, write, read } = await shop();
  const future = '{"v":2,"id":"x"}\r\n';
  write(REVIEW_FILE, future);
  for (const outcome of [await review('weak', '--route', 'agent'), await json(['calibrate'])]) {
    expect(outcome).toMatchObject({ exitCode: 2, error: expect.stringContaining('Upgrade') });
  }
  expect(read(REVIEW_FILE)).toBe(future);
});

test('reviews saved at the same moment are all kept, and the run is untouched', async () => {
  const { review, json, path, run } = await shop();
  const folder = path(`.casetrace/runs/${run}`);
  const stored = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  const before = stored();
  await Promise.all(
    ['right', 'weak', 'partial'].flatMap((id) => ['a1', 'a2'].map((item) => review(id, '--override', item))),
  );
  expect(await json(['calibrate'])).toMatchObject({ n: 6, agreement: 0 });
  expect(stored()).toEqual(before);
});

test('a review holds after a re-grade, and not for another answer or a reworded assertion', async () => {
  const { review, json, write, read } = await shop();
  const edit = (from, to) => write('shop.cases.yaml', read('shop.cases.yaml').replace(from, to));
  await review('weak', '--route', 'agent', '--agree', 'all');
  edit('Names one monitor', 'Names two monitors');
  await json(['grade', 'latest']);
  const regraded = await review('weak');
  expect(regraded.triage.route).toBe('agent');
  expect(regraded.items.map(({ human }) => human)).toEqual([null, 'fail', null]);

  await json(['run']);
  expect((await review('weak')).triage.route).toBe('agent');
  write('agent.mjs', read('agent.mjs').replace('inputs.answer', "inputs.answer + ' Enjoy.'"));
  await json(['run']);
  expect((await review('weak')).triage).toBeNull();
});

test("a production trace's words stay out of git until shared, and can be judged again here all the same", async () => {
  const said = (text) => `${text} PRIVATE`;
  const judge = await modelServer(({ prompt }) =>
    JSON.stringify(
      prompt.includes('Choose the label')
        ? { reason: said('Why'), label: 'wrong_tool' }
        : { reason: said('Unclear'), quotes: [said('Answer')], score: 2 },
    ),
  );
  const messages = [
    { role: 'user', content: said('Question') },
    { role: 'assistant', content: said('Answer') },
  ];
  const folder = project({
    'shop.cases.yaml': `judge: ${judge.settings({ samples: 1 })}\nevaluators: [clarity]\ncases: [{ id: a, inputs: { query: Hi } }]\n`,
  });
  const { json, read, write, path } = folder;
  const { git, commit } = await repository(folder);
  write('PRIVATE.jsonl', JSON.stringify({ id: 'PRIVATE-1', messages }));
  await json(['import', 'PRIVATE.jsonl']);
  rmSync(path('PRIVATE.jsonl'));
  const [{ case: id }] = (await json(['grade', 'latest', 'shop.cases.yaml'])).results;
  const review = (...flags) => json(['review', '--case', id, ...flags]);
  await review('--route', 'agent', '--suggest', '--accept', '--override', 'clarity');
  expect((await review('--note', 'Too curt')).stderr).toContain(`your note is in ${REVIEW_FILE}`);
  await commit();
  expect(read(REVIEW_FILE)).toContain('Too curt');
  expect(read(REVIEW_FILE)).toContain('wrong_tool');
  expect(await git('grep', '-i', 'private')).toMatchObject({ exitCode: 1, stdout: '' });
  expect(await json(['calibrate', '--model', 'other'])).toMatchObject({ n: 1, agreement: 0 });
  expect(judge.requests.at(-1).prompt).toContain(said('Answer'));

  const clone = () => project({ [REVIEW_FILE]: read(REVIEW_FILE), 'shop.cases.yaml': read('shop.cases.yaml') });
  expect(await clone().json(['calibrate'])).toMatchObject({ n: 1, agreement: 0 });
  const blind = await clone().json(['calibrate', '--rejudge', '--min-agreement', '0']);
  expect(blind).toMatchObject({ n: 0, exitCode: 3, caveats: [expect.stringContaining('not on this machine')] });

  await review('--share-text');
  await review('--agree', 'clarity');
  expect(await clone().json(['calibrate', '--rejudge'])).toMatchObject({ n: 1, agreement: 1 });
});
