import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fingerprint } from '../system/fingerprint';
import { cancellable, TIMED_OUT, timedOut } from '../system/limits';
import { accessTo, addressOf, type Access, type Credentials } from './access';
import type { ChatModel, ChatReply, ChatRequest } from './chat-model';
import type { Post } from './client';
import type { Endpoint } from './endpoint';
import { ModelError, ModelUnavailable } from './errors';
import { readAnswer, type Reading } from './replies';

const USUAL_RETRIES = 4;
const FIRST_WAIT_MS = 250;
const LONGEST_BACKOFF_MS = 8000;
const LONGEST_WAIT_MS = 60_000;
/** After this many requests in a row have used up their retries, the endpoint is taken to be down. */
const FAILURES_WHEN_DOWN = 3;

export interface ModelOptions extends Credentials {
  /** How long one request may take. Without it, only the caller's signal ends the wait. */
  timeoutMs?: number;
}

class EndpointModel implements ChatModel {
  readonly name: string;
  readonly identity: string;
  private readonly access: Access;
  private post?: Promise<Post>;
  private unavailable?: ModelUnavailable;
  private takesSchemas = true;
  private failuresInARow = 0;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly options: ModelOptions,
  ) {
    const { model, temperature, seed, extra, headers = {} } = endpoint;
    this.name = model;
    this.access = accessTo(endpoint, options);
    if (this.access.missingKey) this.unavailable = new ModelUnavailable(this.access.missingKey);
    // A gateway may route by header, while a new key changes no reply.
    const routing = Object.entries(headers).filter(([name]) => !/auth|key|token|secret|cookie/i.test(name));
    this.identity = fingerprint([addressOf(this.access.url), model, temperature, seed, extra, routing]);
  }

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatReply> {
    const start = performance.now();
    for (let retries = 0; ; retries++) {
      const retriedMs = performance.now() - start;
      const reading = await this.send(request, signal);
      if (reading.kind === 'reply') {
        this.failuresInARow = 0;
        return retries > 0 ? { ...reading.reply, retriedMs } : reading.reply;
      }
      const { kind, error, waitMs } = reading;
      if (error instanceof ModelUnavailable) this.unavailable = error;
      if (kind === 'final' || kind === 'schema') throw error;
      // An endpoint that is down gets one try a request, so that a long run ends soon and still notices its return.
      const down = kind === 'passing' && this.failuresInARow >= FAILURES_WHEN_DOWN;
      if (down || retries >= (this.endpoint.max_retries ?? USUAL_RETRIES)) {
        if (kind === 'passing') this.failuresInARow++;
        throw error;
      }
      const backoff = Math.min(FIRST_WAIT_MS * (kind === 'busy' ? 4 : 1) * 2 ** retries, LONGEST_BACKOFF_MS);
      setMaxListeners(0, signal);
      await sleep(Math.min(waitMs ?? backoff * (1 - Math.random() / 4), LONGEST_WAIT_MS), undefined, { signal });
    }
  }

  private async send(request: ChatRequest, signal: AbortSignal): Promise<Reading> {
    if (this.unavailable) throw this.unavailable;
    const post = await (this.post ??= import('./client').then(({ connect }) => connect(this.access)));
    const { model, temperature, seed, extra } = this.endpoint;
    const schema = this.takesSchemas ? request.responseSchema : undefined;
    const format = schema && ({ type: 'json_schema', json_schema: { ...schema, strict: true } } as const);
    const body = {
      model,
      temperature,
      seed,
      response_format: format,
      ...extra,
      messages: request.messages,
      stream: undefined,
    };

    const limits = { timeoutMs: this.options.timeoutMs ?? Infinity, signal };
    const answer = await cancellable((ownSignal) => post(body, ownSignal), limits);
    if (answer === TIMED_OUT) return { kind: 'passing', error: new ModelError(timedOut(this.access.url.host, limits)) };
    const reading = readAnswer(answer, this.access);
    if (reading.kind !== 'schema' || !schema) return reading;
    // The prompt describes the reply as well, and json_object is refused even more widely.
    this.takesSchemas = false;
    return this.send(request, signal);
  }
}

/** A model at an OpenAI-compatible endpoint. Throws where the URL is not one. Nothing is sent until it is asked. */
export function openChatModel(endpoint: Endpoint, options: ModelOptions): ChatModel {
  return new EndpointModel(endpoint, options);
}
