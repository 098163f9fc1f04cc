import { setTimeout as sleep } from 'node:timers/promises';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import type { Run } from '../store/records';
import { messageOf, UserError } from '../util/errors';
import { oneLine, plural } from '../util/format';
import type { BodyReader } from './formats';
import { spansOf } from './otlp-spans';

/** A request is closed at this much stored trace, well under the 4 MB that collectors take by default. */
const BATCH_BYTES = 500_000;
const TRIES = 4;
const RETRYABLE = [429, 502, 503, 504];
const TIMEOUT_MS = 30_000;

export interface OtlpEndpoint {
  url: URL;
  headers: Headers;
}

/** Whole traces, a request's worth at a time, so that memory does not follow the run's size. */
function* batchesOf(run: Run, bodies: BodyReader): Generator<ReadableSpan[]> {
  let traces: ReadableSpan[][] = [];
  let bytes = 0;
  for (const result of run.results) {
    for (const attempt of result.attempts) {
      traces.push(spansOf(run.header, result, attempt, bodies.body(run, attempt)));
      bytes += attempt.body[1];
      if (bytes < BATCH_BYTES) continue;
      yield traces.flat();
      [traces, bytes] = [[], 0];
    }
  }
  if (traces.length > 0) yield traces.flat();
}

/** OTLP/JSON with a request on each line, as a collector's file exporter writes it. */
export function* toOtlpLines(run: Run, bodies: BodyReader): Generator<Uint8Array | string> {
  for (const spans of batchesOf(run, bodies)) yield* [JsonTraceSerializer.serializeRequest(spans) ?? '', '\n'];
}

/** Posts protobuf, which every OTLP/HTTP server takes. */
export async function sendOtlp(run: Run, bodies: BodyReader, endpoint: OtlpEndpoint): Promise<void> {
  let sent = 0;
  try {
    for (const spans of batchesOf(run, bodies)) {
      await post(endpoint, ProtobufTraceSerializer.serializeRequest(spans));
      sent += spans.length;
    }
  } catch (error) {
    const cause = messageOf(error instanceof TypeError ? (error.cause ?? error) : error);
    throw new UserError(
      `Cannot send traces to ${endpoint.url.origin}${endpoint.url.pathname} (${plural(sent, 'span')} sent): ${cause}. ` +
        `To try again: casetrace report ${run.header.id} --otlp-endpoint URL`,
    );
  }
}

async function post({ url, headers }: OtlpEndpoint, body: Uint8Array | undefined): Promise<void> {
  for (let tried = 1; ; tried++) {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...Object.fromEntries(headers), 'content-type': 'application/x-protobuf' },
      body,
      // Traces and keys go to the address that the user named, and nowhere else.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = new Uint8Array(await response.arrayBuffer());
    if (response.ok) return checkAccepted(response.headers.get('content-type') ?? '', reply);
    if (tried === TRIES || !RETRYABLE.includes(response.status)) {
      throw new Error(`it answered ${response.status} ${response.statusText}`);
    }
    const asked = Number(response.headers.get('retry-after') ?? NaN) * 1000;
    await sleep(Math.min(TIMEOUT_MS, asked >= 0 ? asked : 500 * 2 ** tried));
  }
}

/** A 200 can still mean that spans were dropped, or that the address is a web page's. */
function checkAccepted(type: string, reply: Uint8Array): void {
  if (type.includes('html')) throw new Error('it answered with a web page. An OTLP address usually ends in /v1/traces');
  const serializer = type.includes('json') ? JsonTraceSerializer : type.includes('protobuf') && ProtobufTraceSerializer;
  const refusal = serializer ? serializer.deserializeResponse(reply).partialSuccess : undefined;
  const rejected = Number(refusal?.rejectedSpans ?? 0);
  if (rejected > 0)
    throw new Error(`it rejected ${plural(rejected, 'span')} (${oneLine(refusal?.errorMessage ?? '')})`);
}
