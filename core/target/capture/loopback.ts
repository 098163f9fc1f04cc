import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { readAtMost } from '../../system/streams';

/** The most that one captured request or response may hold, compressed or not. */
export const MAX_BODY_BYTES = 64 * 2 ** 20;

export interface Loopback {
  origin: string;
  close(): Promise<void>;
}

/** A server that only this machine can reach. Port 0 takes any free one. */
export async function listen(
  port: number,
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
): Promise<Loopback> {
  // An idle connection that we closed could fail the agent's next call, so it is the agent that closes them.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

export class BodyTooLarge extends Error {
  constructor() {
    super(`it is larger than ${MAX_BODY_BYTES / 2 ** 20} MiB`);
  }
}

export async function readBody(request: IncomingMessage): Promise<Buffer> {
  // The connection stays open, so that the sender can be told why it was refused.
  const body = await readAtMost(request.iterator({ destroyOnReturn: false }), MAX_BODY_BYTES);
  if (!body) throw new BodyTooLarge();
  return body;
}

export async function decompress(body: Buffer, encoding: string | undefined): Promise<Buffer> {
  if (encoding?.toLowerCase() !== 'gzip') return body;
  return promisify(gunzip)(body, { maxOutputLength: MAX_BODY_BYTES }).catch((error: unknown) => {
    throw error instanceof RangeError ? new BodyTooLarge() : error;
  });
}
