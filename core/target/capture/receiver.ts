import type { IncomingMessage, ServerResponse } from 'node:http';
import { processOf } from '../../system/workers/protocol';
import { decodeOtlp } from '../../trace/read/otlp';
import type { Span } from '../../trace/read/spans';
import { codeOf, messageOf, UserError } from '../../util/errors';
import { BodyTooLarge, decompress, listen, readBody } from './loopback';

const MAX_SPANS = 200_000;

/** What has arrived for one turn. */
export class Inbox {
  readonly spans = new Map<string, Span>();
  /** Where its exports were sent. */
  readonly addresses = new Set<string | undefined>();
  /** Exports that are being read. */
  receiving = 0;
  lastArrival = 0;
  /** Why some spans were lost. */
  loss?: string;

  /** An exporter that retries sends a span again. */
  add(span: Span): void {
    this.lastArrival = performance.now();
    if (this.spans.size < MAX_SPANS) this.spans.set(`${span.traceId}/${span.id}`, span);
    else this.loss = `The agent sent more than ${MAX_SPANS} spans, which is the limit for one turn.`;
  }
}

export interface Receiver {
  origin: string;
  /** By the process whose address starts an export's path. For exports to the bare /v1/traces, by trace id. */
  inboxes: Map<string, Inbox>;
  /** Spans sent to the bare path under a trace id that nobody waits for. */
  strays: number;
  close(): Promise<void>;
}

type Encoding = 'json' | 'protobuf';

/** A refusal is a google.rpc.Status, whose field 2 is the message. Below 128 bytes, its length takes one byte. */
function reply(response: ServerResponse, encoding: Encoding, status: number, message?: string): void {
  const text = Buffer.from(message?.replace(/[^ -~]/g, '?').slice(0, 127) ?? '');
  const protobuf = message === undefined ? '' : Buffer.concat([Buffer.of(0x12, text.length), text]);
  response.writeHead(status, { 'content-type': encoding === 'json' ? 'application/json' : 'application/x-protobuf' });
  response.end(encoding === 'json' ? JSON.stringify({ message }) : protobuf);
}

async function receive(
  receiver: Omit<Receiver, 'origin' | 'close'>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const type = request.headers['content-type'] ?? '';
  const encoding = /json/i.test(type) ? 'json' : 'protobuf';
  const [, address, signal] = /^(?:\/([^/]+))?\/v1\/(traces|metrics|logs)\/?(?:\?|$)/.exec(request.url ?? '') ?? [];
  if (!signal || request.method !== 'POST') return reply(response, encoding, 404, 'Post spans to /v1/traces.');
  if (!/^application\/(json|x-protobuf)/i.test(type)) return reply(response, encoding, 415, 'Send protobuf or JSON.');
  if (signal !== 'traces') return reply(response, encoding, 200);

  const inbox = address === undefined ? undefined : receiver.inboxes.get(processOf(address));
  inbox?.addresses.add(address);
  if (inbox) inbox.receiving += 1;
  try {
    const body = await decompress(await readBody(request), request.headers['content-encoding']);
    for (const span of await decodeOtlp(body, encoding)) {
      const owner = address === undefined ? receiver.inboxes.get(span.traceId) : inbox;
      if (owner) owner.add(span);
      else if (address === undefined) receiver.strays += 1;
    }
    reply(response, encoding, 200);
  } catch (error) {
    // An export to the bare path could have held spans of any turn that is open.
    const losers = address === undefined ? receiver.inboxes.values() : [inbox];
    for (const loser of losers) if (loser) loser.loss = `An export of spans could not be read: ${messageOf(error)}`;
    reply(response, encoding, error instanceof BodyTooLarge ? 413 : 400, messageOf(error));
    request.resume();
  } finally {
    if (inbox) inbox.receiving -= 1;
  }
}

async function start(port: number): Promise<Receiver> {
  const state = { inboxes: new Map<string, Inbox>(), strays: 0 };
  const server = await listen(port, (request, response) => receive(state, request, response)).catch(
    (error: unknown) => {
      const cause =
        codeOf(error) === 'EADDRINUSE' ? 'it is in use, perhaps by a collector or another run' : messageOf(error);
      throw new UserError(
        `capture: otlp cannot listen on port ${port}: ${cause}. Set otlp_port to a free port, and send the agent's spans there.`,
      );
    },
  );
  return Object.assign(state, server);
}

const shared = new Map<number, { receiver: Promise<Receiver>; users: number }>();

/** An OTLP/HTTP receiver. Targets that name the same port share one, which closes with the last of them. */
export async function openReceiver(port: number): Promise<{ receiver: Receiver; release: () => Promise<void> }> {
  const entry = shared.get(port) ?? { receiver: start(port), users: 0 };
  shared.set(port, entry);
  entry.users += 1;
  const receiver = await entry.receiver.catch((error: unknown) => {
    shared.delete(port);
    throw error;
  });
  return {
    receiver,
    async release() {
      if (--entry.users > 0) return;
      shared.delete(port);
      await receiver.close();
    },
  };
}
