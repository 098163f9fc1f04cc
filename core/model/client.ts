import type { IncomingMessage } from 'node:http';
import { APIError, OpenAI } from 'openai';
import { networkFaultOf, sendRequest } from '../system/http';
import { MAX_REPLY_BYTES, tooLarge } from '../system/limits';
import type { Access } from './access';

/** What came back: an HTTP response of any status, or why none did. */
export type Answer = { status: number; text: string; headers: IncomingMessage['headers'] } | { unreachable: string };

export type Post = (body: OpenAI.ChatCompletionCreateParamsNonStreaming, signal: AbortSignal) => Promise<Answer>;

function readBody(response: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    response
      .on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        if ((bytes += chunk.length) > MAX_REPLY_BYTES) response.destroy(new Error(tooLarge('it').slice(0, -1)));
      })
      .on('end', () => resolve(new TextDecoder().decode(Buffer.concat(chunks))))
      .on('error', reject);
  });
}

const NO_HEADERS = new Headers();

/**
 * A `fetch` over keep-alive node:http that costs a fraction of the built-in one. It sends our headers alone, because the
 * client adds some from the environment whatever the endpoint. It reports every response as a success, because the
 * client's errors lose the bodies of some vendors.
 */
function leanFetch({ headers: own }: Access) {
  const headers = { accept: 'application/json', 'content-type': 'application/json', 'user-agent': 'casetrace', ...own };
  return async (url: string, { body, signal }: { body: string; signal: AbortSignal }) => {
    const response = await sendRequest(new URL(url), { method: 'POST', headers, body, signal });
    const answer: Answer = {
      status: response.statusCode ?? 0,
      headers: response.headers,
      text: await readBody(response),
    };
    return { ok: true, status: 200, url, headers: NO_HEADERS, answer };
  };
}

export function connect(access: Access): Post {
  const baseUrl = new URL(access.url);
  baseUrl.search = '';
  const client = new OpenAI({
    baseURL: baseUrl.href,
    defaultQuery: Object.fromEntries(access.url.searchParams),
    apiKey: 'unused',
    // Its retries cannot be cancelled and its timeout misses a stalled body, so the caller has its own of both.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetch: leanFetch(access) as unknown as typeof fetch,
  });
  return async (body, signal) => {
    try {
      const response = await client.chat.completions.create(body, { signal }).asResponse();
      return (response as unknown as { answer: Answer }).answer;
    } catch (error) {
      return { unreachable: networkFaultOf((error instanceof APIError && error.cause) || error) };
    }
  };
}
