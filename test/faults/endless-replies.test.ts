import { once } from 'node:events';
import { createServer } from 'node:http';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../support/project';

const CASE = '- { id: a, inputs: { query: Hi }, outputs: { assertions: [Greets] } }\n';
const FILES = {
  'polite.mjs': 'console.log("Hello");',
  'endless.mjs': 'const more = () => process.stdout.write("x".repeat(65536), more);\nmore();',
};

async function endlessServer(type) {
  function* chunks() {
    for (;;) yield 'x'.repeat(65_536);
  }
  const server = createServer((_request, response) =>
    pipeline(chunks(), response.writeHead(200, { 'content-type': type }), () => {}),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

const node = (file) => `{ command: ${JSON.stringify([process.execPath, file])} }`;

test.each([
  ['a command', 'text/plain', () => `target: ${node('endless.mjs')}`],
  ['an HTTP agent', 'application/json', (url) => `target: { http: { url: "${url}" } }`],
  ['an event stream', 'text/event-stream', (url) => `target: { http: { url: "${url}" } }`],
  ['a chat model', 'application/json', (url) => `target: { chat: { model: m, base_url: "${url}", max_retries: 0 } }`],
  ['a judge', 'application/json', () => `target: ${node('polite.mjs')}`],
])('an endless reply from %s is refused at the limit, in a small heap', async (_source, type, targetAt) => {
  const url = await endlessServer(type);
  const judge = `judge: { model: m, base_url: "${url}", samples: 1, max_retries: 0 }`;
  const { json } = project({ ...FILES, 'a.cases.yaml': CASE, 'casetrace.yaml': `${targetAt(url)}\n${judge}\n` });
  const { results } = await json(['run'], { env: { NODE_OPTIONS: '--max-old-space-size=128' } });
  expect(results).toMatchObject([{ status: 'error', verdicts: [{ reason: expect.stringContaining('32 MiB') }] }]);
});
