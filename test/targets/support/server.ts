import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A loopback server for one test. `handle` gets each request with its body, and `requests` keeps them. */
export async function serve(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming);
    const request = { url: incoming.url, headers: incoming.headers, body: body ? JSON.parse(body) : undefined };
    requests.push(request);
    await handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, close };
}

/** A port that was ours a moment ago, and that nothing listens on. */
export async function freePort() {
  const { port, close } = await serve(() => {});
  close();
  return port;
}

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

export function sendEvents(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    const data = typeof event === 'string' ? event : JSON.stringify(event);
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`);
  }
  response.end();
}

/** Each caller waits until `count` have come, which proves that they were in flight together. */
export function barrier(count) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return () => {
    if (--count === 0) open();
    return opened;
  };
}
