import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';

function replyTo({ model, messages }, prompt) {
  if (model === 'agent') return `Harbour House has rooms. You asked: ${messages.at(-1).content}`;
  const met = !prompt.includes('Atlantis');
  if (!prompt.includes('fabrication'))
    return JSON.stringify({ pass: met, score: Number(met), reason: 'See the city.' });
  const assertion = { id: 'a1', reason: 'See the city.', quotes: ['Harbour House'], verdict: met ? 'met' : 'missed' };
  return JSON.stringify({ assertions: [assertion], fabrication: false, alternative: false });
}

/** A scripted chat endpoint on loopback that serves as agent and judge, for us and for the peer alike. */
export async function startModel(latencyMs = 0) {
  const model = { requests: 0 };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    model.requests++;
    if (latencyMs > 0) await delay(latencyMs);
    const message = { role: 'assistant', content: replyTo(body, body.model === 'agent' ? '' : JSON.stringify(body)) };
    const usage = { prompt_tokens: 40, completion_tokens: 25, total_tokens: 65 };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ model: body.model, choices: [{ index: 0, message, finish_reason: 'stop' }], usage }));
  });
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  model.url = `http://127.0.0.1:${server.address().port}/v1`;
  model.close = () => server.close().closeAllConnections();
  return model;
}
