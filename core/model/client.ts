import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { APIError, OpenAI } from 'openai';
import { networkFaultOf, sendRequest } from '../system/http';
import { MAX_REPLY_BYTES, tooLarge } from '../system/limits';
import type { Access } from './access';

/** What came back: an HTTP response of any status, or why none did. */
export type Answer = { status: number; text: string; headers: IncomingMessage['headers'] } | { unreachable: string };

export type Post = (body: OpenAI.ChatCompletionCreateParamsNonStreaming, signal: AbortSignal) => Promise<Answer>;

const decoder = new TextDecoder();

function readBody(response: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    response
      .on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        if ((bytes += chunk.length) > MAX_REPLY_BYTES) response.destroy(new Error(tooLarge('it').slice(0, -1)));
      })
      .on('end', () => resolve(decoder.decode(Buffer.concat(chunks))))
      .on('error', reject);
  });
}

const USUAL_HEADERS = { accept: 'application/json', 'content-type': 'application/json', 'user-agent': 'casetrace' };
const NO_HEADERS = new Headers();

/** As much of a response as the client reads, with the answer for the caller. */
interface Carrier extends Response {
  answer: Answer;
}

interface LeanRequest {
  body: string;
  signal: AbortSignal;
}

/**
 * The client over keep-alive node:http, at a fraction of the cost of its own requests. It sends our headers alone,
 * because the client adds some from the environment whatever the endpoint. It reports every response as a success,
 * because the client's errors lose the bodies of some vendors.
 */
class LeanClient extends OpenAI {
  private readonly ownHeaders: OutgoingHttpHeaders;
  private readonly urls = new Map<string, string>();

  constructor({ url, headers }: Access) {
    const baseUrl = new URL(url);
    baseUrl.search = '';
    const defaultQuery = Object.fromEntries(url.searchParams);
    // Its retries cannot be cancelled and its timeout misses a stalled body, so the caller has its own of both.
    super({ baseURL: baseUrl.href, defaultQuery, apiKey: 'unused', maxRetries: 0, logLevel: 'off' });
    this.ownHeaders = { ...USUAL_HEADERS, ...headers };
  }

  override buildRequest({ path, body, signal }: Parameters<OpenAI['buildRequest']>[0]) {
    const url = this.urls.get(path) ?? this.buildURL(path, undefined);
    this.urls.set(path, url);
    const req = { body: JSON.stringify(body), signal } as Awaited<ReturnType<OpenAI['buildRequest']>>['req'];
    return Promise.resolve({ req, url, timeout: Infinity });
  }

  override async fetchWithTimeout(url: string, init: unknown): Promise<Carrier> {
    const response = await sendRequest(new URL(url), {
      method: 'POST',
      headers: this.ownHeaders,
      ...(init as LeanRequest),
    });
    const answer: Answer = {
      status: response.statusCode ?? 0,
      headers: response.headers,
      text: await readBody(response),
    };
    return { ok: true, status: 200, url, headers: NO_HEADERS, answer } as Carrier;
  }
}

export function connect(access: Access): Post {
  const client = new LeanClient(access);
  return async (body, signal) => {
    try {
      const response = await client.chat.completions.create(body, { signal }).asResponse();
      return (response as Carrier).answer;
    } catch (error) {
      return { unreachable: networkFaultOf((error instanceof APIError && error.cause) || error) };
    }
  };
}
