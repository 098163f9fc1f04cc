import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { TargetSettings } from '../../suite/schema/target';
import type { Environment } from '../../system/environment';
import { networkFaultOf, sendRequest } from '../../system/http';
import { within } from '../../system/limits';
import { processOf } from '../../system/workers/protocol';
import { bypassingProxies, type Capture } from './capture';
import { now, trajectoryOfExchanges, type Exchange } from './exchanges';
import { BodyTooLarge, decompress, listen, MAX_BODY_BYTES, readBody } from './loopback';
import { destinationOf, routesOf } from './upstreams';

interface Call {
  address: string;
  exchange: Exchange;
  done: Promise<void>;
}

/** An agent can answer as soon as it has read the last event, a moment before the stream itself ends. */
const SETTLE_MS = 500;

/** These describe one connection. Without `accept-encoding`, the response comes in a form that we can read. */
const NOT_FORWARDED = /^(host|connection|keep-alive|transfer-encoding|te|upgrade|expect|accept-encoding|proxy-.*)$/;

function forwarded(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_FORWARDED.test(name)));
}

/** In the form that SDKs show to their users. */
function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json', connection: 'close' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'casetrace_proxy_error', message } }));
}

/** Passes the response on as it comes, and notes both bodies in `exchange`. Headers, and so keys, are never noted. */
async function relay(request: IncomingMessage, response: ServerResponse, url: URL, exchange: Exchange): Promise<void> {
  const hungUp = new AbortController();
  response.on('close', () => response.writableFinished || hungUp.abort());
  const chunks: Buffer[] = [];
  let upstream: IncomingMessage | undefined;
  try {
    const body = await readBody(request);
    exchange.request = (await decompress(body, request.headers['content-encoding'])).toString();
    const { method = 'POST', headers } = request;
    upstream = await sendRequest(url, { method, headers: forwarded(headers), body, signal: hungUp.signal });
    exchange.status = upstream.statusCode;
    exchange.contentType = upstream.headers['content-type'];
    response.writeHead(upstream.statusCode ?? 502, forwarded(upstream.headers)).flushHeaders();
    let bytes = 0;
    upstream.on('data', (chunk: Buffer) => (bytes += chunk.length) <= MAX_BODY_BYTES && chunks.push(chunk));
    await pipeline(upstream, response);
  } catch (error) {
    exchange.fault = `The call to ${url.origin} failed: ${networkFaultOf(error)}.`;
    if (!response.headersSent) refuse(response, error instanceof BodyTooLarge ? 413 : 502, exchange.fault);
  }
  const end = now();
  const body = await decompress(Buffer.concat(chunks), upstream?.headers['content-encoding']).catch(() => '');
  Object.assign(exchange, { response: body.toString(), end });
}

/** A recording proxy for an agent's model calls. Its paths are /ADDRESS/ROUTE/..., with a route for each variable. */
export async function openProxy(settings: TargetSettings, env: Environment): Promise<Capture> {
  const routes = routesOf(settings, env);
  /** A process has no list while it is not recorded, as when a worker loads. */
  const processes = new Map<string, Call[] | undefined>();

  const server = await listen(0, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
    const [, address = '', index, path = ''] = /^\/([^/]+)\/(\d)(\/.*)$/.exec(pathname) ?? [];
    const route = routes[Number(index)];
    if (!route || !processes.has(processOf(address)))
      return refuse(response, 404, 'Casetrace gave out no such address.');
    if (!route.upstream) {
      return refuse(
        response,
        400,
        `Casetrace does not know where to forward this call. Set upstream.${route.api} in the target.`,
      );
    }
    const exchange: Exchange = { path, start: now() };
    const done = relay(request, response, destinationOf(route.upstream, route.api, path, searchParams), exchange);
    if (request.method === 'POST') processes.get(processOf(address))?.push({ address, exchange, done });
    return done;
  });

  return {
    envFor(address) {
      if (!processes.has(processOf(address))) processes.set(processOf(address), undefined);
      const urls = routes.map(({ variable }, index) => [variable, `${server.origin}/${address}/${index}`] as const);
      return { ...Object.fromEntries(urls), ...bypassingProxies(env) };
    },
    record(address) {
      const calls: Call[] = [];
      processes.set(processOf(address), calls);
      return {
        get misaddressed() {
          return calls.some((call) => call.address !== address);
        },
        async finish({ answered, signal }) {
          await within(Promise.all(calls.map(({ done }) => done)), { timeoutMs: SETTLE_MS, signal });
          processes.set(processOf(address), undefined);
          return trajectoryOfExchanges(
            calls.map(({ exchange }) => exchange),
            answered,
          );
        },
      };
    },
    close: () => server.close(),
  };
}
