import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { findSecrets } from '../../core/run/secrets';
import { judgement, modelServer } from '../support/model-server';
import { project } from '../support/project';
import { agent, caseOf, COMMAND, statuses } from './agents';

const everythingIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');

test('secrets are graded as they are, and then reach no stored file, report or output', async () => {
  const env = { SHOP_API_KEY: 'sk-Zq81"vv/Lm4TTx92', DATABASE_URL: 'postgres://app:Hunter2%40Wq7@db.invalid/shop' };
  const folder = project({
    '.env': 'MAIL_TOKEN=Kx77PpQw31Zz\n',
    'agent.mjs': agent(`
      const { SHOP_API_KEY: key, DATABASE_URL: url, MAIL_TOKEN: token } = process.env;
      console.error('connecting', url, process.argv[3]);
      if (request.case === 'crash') throw new Error('refused ' + token);
      const step = { kind: 'tool', name: 'fetch', input: { [key]: encodeURIComponent(key) }, output: JSON.stringify({ key }) };
      return { output: 'x'.repeat(288) + ' ' + key + ' ' + token, steps: [step] };`),
    'a.cases.yaml': stringify({
      target: { command: [...COMMAND.command, '--api-key', 'Rr55UuNn88Yy'] },
      cases: [{ ...caseOf('leak'), outputs: { checks: [{ not_matches: 'Kx77\\w{7}' }] } }, caseOf('crash')],
    }),
  });
  const run = await folder.json(['run', '--junit', 'out/junit.xml'], { env });
  expect(statuses(run)).toEqual({ leak: 'fail', crash: 'error' });
  const written = [
    JSON.stringify(run),
    everythingIn(folder.path('.casetrace')),
    everythingIn(folder.path('out')),
  ].join();
  expect(written).not.toMatch(/Zq81|Lm4TT|Hunter2|Kx77Pp|Rr55Uu/);
  expect(written).toContain('[redacted]');
  expect(statuses(await folder.json(['grade'], { env }))).toEqual({ leak: 'ungraded', crash: 'error' });
});

test("a re-grade keeps the target's own secrets out too", async () => {
  const folder = project({
    'agent.mjs': agent('return "yes"'),
    'a.cases.yaml': stringify({
      target: { ...COMMAND, env: { SHOP_KEY: 'Zq81vvLm4TTx92' } },
      cases: [caseOf('a', 'My key is Zq81vvLm4TTx92')],
    }),
  });
  await folder.cli(['run']);
  expect(statuses(await folder.json(['grade']))).toEqual({ a: 'pass' });
  expect(everythingIn(folder.path('.casetrace'))).not.toContain('Zq81');
});

test('a judge that quotes part of a secret leaves it neither in the run nor in the cache', async () => {
  const model = await modelServer(judgement(['met'], { quotes: ['is Zq81vvLm4TTx'] }));
  const folder = project({
    'agent.mjs': agent('return "The key is " + process.env.SHOP_KEY'),
    'a.cases.yaml': stringify({
      target: COMMAND,
      judge: JSON.parse(model.settings()),
      cases: [caseOf('a', 'Key?', { outputs: { assertions: ['Gives the key'] } })],
    }),
  });
  expect(statuses(await folder.json(['run'], { env: { SHOP_KEY: 'Zq81vvLm4TTx92Kp' } }))).toEqual({ a: 'pass' });
  expect(everythingIn(folder.path('.casetrace'))).not.toContain('Zq81');
});

test("a password that is also one of the format's words leaves the run readable", async () => {
  const folder = project({
    'agent.mjs': agent('return { output: "yes, complete", steps: [] }'),
    'a.cases.yaml': stringify({ target: COMMAND, cases: [caseOf('a')] }),
  });
  await folder.cli(['run'], { env: { DB_PASSWORD: 'complete' } });
  const { results } = await folder.json(['show', '--case', 'a']);
  expect(results[0].trace).toMatchObject({ coverage: 'complete', output: 'yes, [redacted]' });
});

test('credentials are secrets, and settings that only sound like them are not', () => {
  const env = {
    MAX_TOKENS: '100000000',
    SHORT_TOKEN: '1234567',
    TOKENIZERS_PARALLELISM: 'disabled',
    SSH_AUTH_SOCK: '/run/agent.socket',
    TOKEN_URL: 'https://login.invalid/token',
    KEYBOARD: 'us-international',
    FIRST_PASS_MODEL: 'small-model',
    SORT_KEY: 'relevance',
    DATABASE_URL: 'postgres://postgres@localhost/shop',
    PWD: '/home/project',
    PGPASSWORD: 'from-variable',
    JUDGE: 'named-in-config',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-team=from-otel-header',
  };
  const http = {
    url: 'https://agent.invalid/ask?api-version=2025-01-01&api_key=from-the-query',
    headers: { 'Content-Type': 'application/json', Authorization: 'Bearer from-a-header' },
  };
  expect(findSecrets(env, [{ api_key_env: 'JUDGE' }, { http }]).sort()).toEqual([
    'from-a-header',
    'from-otel-header',
    'from-the-query',
    'from-variable',
    'named-in-config',
  ]);
});
