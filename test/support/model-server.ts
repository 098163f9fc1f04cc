import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** The body of a chat completion. `choice` overrides fields of its one choice, such as `finish_reason`. */
export function completion(content, choice = {}) {
  return {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop', ...choice }],
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  };
}

/** A `correctness` reply with these verdicts for a1, a2 and so on. */
export function judgement(verdicts, { quotes = [], ...flags } = {}) {
  const assertions = verdicts.map((verdict, index) => ({
    id: `a${index + 1}`,
    reason: `It is ${verdict}.`,
    quotes,
    verdict,
  }));
  return JSON.stringify({ assertions, fabrication: false, alternative: false, ...flags });
}

/** A reply that gives every assertion in a `correctness` request the same verdict. */
export function judgeAll(request, verdict = 'met', options = {}) {
  const ids = request.body.messages[0].content.match(/^a\d+(?= \(primary\):|:)/gm);
  return judgement(
    ids.map(() => verdict),
    options,
  );
}

/** A reply for `clarity` and the other judges that give one mark from 1 to 5. */
export function marked(score, quotes = []) {
  return JSON.stringify({ reason: `It earns ${score}.`, quotes, score });
}

function respond(response, reply) {
  if (reply.fault === 'stall') return;
  if (reply.fault === 'drop') return response.destroy();
  const { status = 200, headers = {}, body = '' } = typeof reply === 'string' ? { body: completion(reply) } : reply;
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  if (reply.fault === 'stall_body') return response.write('{"choices":');
  if (reply.fault === 'drop_body') return response.write('{"choices":', () => response.destroy());
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

/**
 * An OpenAI-compatible endpoint on loopback that lasts for one test.
 *
 * `script` is a reply, a list of replies whose last repeats, or a function, async or not, from a request
 * (`{ index, path, headers, body, prompt }`) to a reply. A reply is the model's text, `{ status, headers, body }`,
 * or `{ fault }` with `stall`, `stall_body`, `drop` or `drop_body`.
 */
export async function modelServer(script) {
  const requests = [];
  const replyTo = (request) => {
    if (typeof script === 'function') return script(request);
    return Array.isArray(script) ? (script[request.index] ?? script.at(-1)) : script;
  };
  const server = createServer((incoming, response) => {
    const chunks = [];
    incoming.on('data', (chunk) => chunks.push(chunk));
    incoming.on('end', async () => {
      const body = JSON.parse(Buffer.concat(chunks).toString() || '{}');
      const prompt = body.messages?.map(({ content }) => content).join('\n');
      const request = { index: requests.length, path: incoming.url, headers: incoming.headers, body, prompt };
      requests.push(request);
      respond(response, await replyTo(request));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  /** The value of a suite's `judge` or `target.chat`, as a line of YAML. */
  const settings = (more = {}) => JSON.stringify({ model: 'scripted', base_url: url, ...more });
  return { url, requests, settings, close };
}
