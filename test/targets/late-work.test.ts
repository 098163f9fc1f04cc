import { expect, test } from 'vitest';
import { runTagged } from './support/late-work';

/** Like an SDK's client, it reads its base URL once. */
const run = (body, atLoad = '') =>
  runTagged(
    { module: { path: 'agent.mjs' } },
    {
      'agent.mjs': `
        import { spawn } from 'node:child_process';
        import { once } from 'node:events';
        import { existsSync, writeFileSync } from 'node:fs';
        import { request } from 'node:http';
        const url = process.env.OPENAI_BASE_URL + '/chat/completions';
        const bodyOf = (model) => JSON.stringify({ model, messages: [] });
        const ask = async (tag) => (await fetch(url, { method: 'POST', body: bodyOf(tag) })).text();
        const until = async (file) => { while (!existsSync(file)) await new Promise((done) => setTimeout(done, 10)); };
        ${atLoad}
        export default async function ({ case: id }) {
          ${body}
          return process.pid + ' ' + process.env.OPENAI_BASE_URL;
        }`,
    },
  );

test.each([
  ['fetch', 'await ask(id);'],
  [
    'node:http',
    "await once((await once(request(url, { method: 'POST' }).end(bodyOf(id)), 'response'))[0].resume(), 'end');",
  ],
])('each attempt of a reused worker has its own address, through %s', async (_client, body) => {
  expect(await run(body)).toEqual({ calls: ['a', 'b', 'c'], workers: 1, addresses: 3 });
});

test('a call begun after the function has returned is filed with the attempt that caused it', async () => {
  const { calls } = await run("await ask(id); setTimeout(ask, 100, 'late-' + id);");
  expect(calls).toEqual(['a late-a', 'b late-b', 'c late-c']);
});

test('a worker that still has work to come serves no other attempt', async () => {
  const { calls, workers } = await run("await ask(id); setTimeout(ask, 60_000, 'late-' + id);");
  expect({ calls, workers }).toEqual({ calls: ['a', 'b', 'c'], workers: 3 });
});

test('calls made by a queue that the file started are kept, and the worker is not reused', async () => {
  const { calls, workers } = await run(
    'const alive = setTimeout(() => {}, 60_000); await new Promise((done) => jobs.push([id, done])); clearTimeout(alive);',
    'const jobs = []; setInterval(() => jobs.splice(0).forEach(([tag, done]) => ask(tag).then(done)), 5).unref();',
  );
  expect({ calls, workers }).toEqual({ calls: ['a', 'b', 'c'], workers: 3 });
});

const LATE_CALL = `if (existsSync('go') && !globalThis.asked) globalThis.asked =
  fetch(process.env.LATE, { method: 'POST', body: '{"model":"late","messages":[]}' }).then(() => writeFileSync('done', ''));`;

test.each([
  ['timer', `setInterval(() => { ${LATE_CALL} }, 10).unref();`],
  [
    'process',
    `spawn(process.execPath, ['-e', ${JSON.stringify(`const { existsSync, writeFileSync } = fs; setInterval(() => { ${LATE_CALL} }, 10);`)}], { stdio: 'ignore' }).unref();`,
  ],
])('a call from a %s that an earlier attempt left running never passes for the next one', async (_what, leave) => {
  const { calls } = await run(`
    await ask(id);
    if (id === 'a') { process.env.LATE = process.env.OPENAI_BASE_URL + '/chat/completions'; ${leave} }
    if (id === 'b') { writeFileSync('go', ''); await until('done'); }`);
  expect(calls).toEqual(['a', 'unknown', 'c']);
});
