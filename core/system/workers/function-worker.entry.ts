import * as nodeModule from 'node:module';
import { Socket } from 'node:net';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { ADDRESS, CHANNEL, FLUSH_SPANS, type WorkerCall, type WorkerReply } from './protocol';
import { describeThrown } from './thrown';

type UserFunction = (...args: unknown[]) => unknown;

const [file = '', name = 'default'] = process.argv.splice(2);
delete process.env.ELECTRON_RUN_AS_NODE;

/** Newer versions of Node run hooks in this thread, and warn about the older way. */
async function enableTypeScript(): Promise<void> {
  const hooks = new URL('typescript-hooks.mjs', import.meta.url);
  const { registerHooks } = nodeModule as { registerHooks?: (hooks: unknown) => void };
  if (registerHooks) registerHooks(await import(hooks.href));
  else nodeModule.register(hooks);
}

async function load(): Promise<UserFunction> {
  if (/\.[cm]?tsx?$/.test(file)) await enableTypeScript();
  const loaded = (await import(pathToFileURL(file).href)) as Record<string, unknown>;
  // A CommonJS module's exports hang from its default one.
  const exports = new Map(Object.entries({ ...loaded, ...(loaded.default as object) }));
  const found = [loaded[name], exports.get(name)].find((value) => typeof value === 'function');
  if (found) return found as UserFunction;
  const functions = [...exports].filter(([, value]) => typeof value === 'function').map(([key]) => key);
  const wanted = name === 'default' ? 'no default function' : `no function "${name}"`;
  throw new Error(
    `${basename(file)} exports ${wanted}.${functions.length > 0 ? ` Set export to one of: ${functions.join(', ')}.` : ''}`,
  );
}

/** JSON would turn these into `{}` or drop them, and a check would then grade something that was never said. */
function refuseOpaque(value: unknown): void {
  const streams =
    typeof value === 'object' && value !== null && (Symbol.asyncIterator in value || value instanceof Response);
  if (streams) throw new Error('it is a stream. Read it to its end and return the text');
  if (
    value instanceof Error ||
    value instanceof Map ||
    value instanceof Set ||
    value instanceof Promise ||
    typeof value === 'function'
  ) {
    throw new Error(`it holds ${inspect(value, { depth: -1 }).split('\n')[0]}`);
  }
}

const lineOf = (reply: WorkerReply) => JSON.stringify(reply);

/** What a call returned or threw. It is written out at once, since work that goes on may change the value. */
async function call(userFunction: UserFunction, args: readonly unknown[]): Promise<string> {
  const start = performance.now();
  let value: unknown;
  try {
    value = await userFunction(...args);
  } catch (error) {
    return lineOf({ fault: `threw ${describeThrown(error)}`, ms: performance.now() - start });
  }
  const ms = performance.now() - start;
  try {
    refuseOpaque(value);
    if (typeof value === 'object' && value !== null && 'output' in value) {
      if (value.output === undefined) throw new Error('its output is undefined');
      refuseOpaque(value.output);
    }
    return JSON.stringify({ value, ms });
  } catch (error) {
    return lineOf({ fault: `returned a value that is not JSON: ${(error as Error).message}.`, ms });
  }
}

const channel = new Socket({ fd: CHANNEL });
// The user's code may hold timers or sockets that would keep the process alive.
channel.on('close', () => process.exit()).on('error', () => process.exit());

/** What was printed goes first, so that it is filed with this call. */
async function send(line: string): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write('', resolve));
  }
  channel.write(`${line}\n`);
}

const { [ADDRESS]: firstAddress, [FLUSH_SPANS]: capturesSpans } = process.env;
const scope = firstAddress
  ? await (await import('./attempt-scope')).AttemptScope.open(firstAddress, Boolean(capturesSpans))
  : undefined;
const userFunction = await load().catch((error: unknown) =>
  send(lineOf({ fault: `could not be loaded: ${describeThrown(error)}` })),
);
if (userFunction) {
  await scope?.loaded();
  await send('{}');
  for await (const line of createInterface({ input: channel })) {
    const { args, address } = JSON.parse(line) as WorkerCall;
    const work = () => call(userFunction, args);
    const reply = await (scope && address ? scope.run(address, work) : work());
    await send((await scope?.settle()) ? `{"busy":true,${reply.slice(1)}` : reply);
  }
}
