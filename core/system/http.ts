import * as http from 'node:http';
import { codeOf, messageOf, UserError } from '../util/errors';
import { parseHttpUrl } from '../util/url';

export interface Outgoing {
  method: string;
  headers: http.OutgoingHttpHeaders;
  body: string | Buffer;
  signal: AbortSignal;
}

/** Idle connections are dropped sooner than servers drop them, so that no request is sent on one that is closing. */
const POOLING = { keepAlive: true, timeout: 1000 };
const agents = new Map<string, http.Agent>();

/** `setting` names where the text came from. The text is not repeated, since it may hold a password. */
export function httpUrl(text: string, setting: string): URL {
  const url = parseHttpUrl(text);
  if (url) return url;
  throw new UserError(`${setting} is not a URL that starts with http:// or https://.`);
}

/** Sends one request, once, and follows no redirect. The signal also ends the response. */
export async function sendRequest(url: URL, { body, ...options }: Outgoing): Promise<http.IncomingMessage> {
  const { Agent, request } = url.protocol === 'https:' ? await import('node:https') : http;
  const agent = agents.get(url.protocol) ?? new Agent(POOLING);
  agents.set(url.protocol, agent);
  return new Promise((resolve, reject) =>
    request(url, { ...options, agent }, resolve)
      .on('error', reject)
      .end(body),
  );
}

const NETWORK_FAULTS: Record<string, string> = {
  ECONNREFUSED: 'nothing is listening there. Start the server, or correct the URL',
  ENOTFOUND: 'there is no such host',
  ECONNRESET: 'the connection was closed before the response was complete',
};

export function networkFaultOf(error: unknown): string {
  return NETWORK_FAULTS[codeOf(error) ?? ''] ?? (messageOf(error) || (codeOf(error) ?? 'unknown fault'));
}
