/** Keeps the attempts of a reused JavaScript worker apart while they are captured. attempt_scope.py does so for Python. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import http from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { LINGER_MS, processOf } from './protocol';

interface TracerProvider {
  getDelegate?(): TracerProvider;
  forceFlush?(): Promise<void>;
}

const POLL_MS = 10;

/** The timers, sockets, requests and child processes that would keep a program from exiting. */
const pendingWork = () => process.getActiveResourcesInfo().length;

/** The agent's own OpenTelemetry SDK, where it has registered one, is asked to send what it holds. */
async function flushSpans(): Promise<void> {
  const api = Reflect.get(globalThis, Symbol.for('opentelemetry.js.api.1')) as { trace?: TracerProvider } | undefined;
  await api?.trace?.getDelegate?.().forceFlush?.()?.catch(console.error);
}

/** Lets `readdress` change the path of each request that is sent with fetch or node:http. */
function interceptRequests(readdress: (path: string) => string): void {
  subscribe('undici:request:create', (message) => {
    const { request } = message as { request: { path: string } };
    request.path = readdress(request.path);
  });
  const send = http.request;
  http.request = (...args: unknown[]) => {
    const request = Reflect.apply(send, http, args) as http.ClientRequest;
    request.path = readdress(request.path);
    return request;
  };
  syncBuiltinESMExports();
}

export class AttemptScope {
  private readonly causes = new AsyncLocalStorage<string>();
  private ownWork = 0;
  private standingWork = 0;

  /** Called before the user's file is loaded. */
  static async open(address: string, capturesSpans: boolean): Promise<AttemptScope> {
    const scope = new AttemptScope(address, capturesSpans);
    // These two count from their first use, and the file that was just read counts until the next turn.
    void [process.stdout, process.stderr];
    await setImmediate();
    scope.ownWork = pendingWork();
    return scope;
  }

  private constructor(
    private address: string,
    private readonly capturesSpans: boolean,
  ) {
    // A client reads its base URL once, so each request is sent to the address of the attempt that caused it.
    const anyOfOurs = new RegExp(`^/${processOf(address)}[^/]*`);
    interceptRequests((path) => {
      // One export holds whatever spans have ended, so what set it off says nothing.
      const owner = capturesSpans ? this.address : this.causes.getStore();
      return owner === undefined ? path : path.replace(anyOfOurs, `/${owner}`);
    });
  }

  async loaded(): Promise<void> {
    await this.flush();
    this.standingWork = pendingWork();
  }

  run<Result>(address: string, work: () => Result): Result {
    for (const [name, value] of Object.entries(process.env)) {
      if (value?.includes(this.address)) process.env[name] = value.replace(this.address, address);
    }
    this.address = address;
    return this.causes.run(address, work);
  }

  /** Lets the work that a call left behind finish. Says whether the worker may still do something by itself. */
  async settle(): Promise<boolean> {
    const deadline = performance.now() + LINGER_MS;
    await setImmediate();
    while (pendingWork() > this.standingWork && performance.now() < deadline)
      await sleep(POLL_MS, undefined, { ref: false });
    const busy = pendingWork() > this.ownWork;
    await this.flush();
    return busy;
  }

  private async flush(): Promise<void> {
    if (this.capturesSpans) await flushSpans();
    await setImmediate();
  }
}
