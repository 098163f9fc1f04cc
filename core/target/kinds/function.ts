import { randomUUID } from 'node:crypto';
import { timedOut, type Limits } from '../../system/limits';
import { WorkerPool } from '../../system/worker-pool';
import type { UserFunction } from '../../system/workers/launch';
import { ADDRESS, LINGER_MS, type WorkerCall } from '../../system/workers/protocol';
import { Worker, type CallResult } from '../../system/workers/worker';
import { AGENT, type Agent, type AgentSession, type AttemptRequest, type Turn } from '../agent';
import type { Capture } from '../capture/capture';
import { outcomeOfValue } from '../reply';
import { unknownTrajectory } from '../trajectory';

const REMEMBERED_CASES = 3;

const MIXED = unknownTrajectory(
  "Work that this attempt did not start ran beside it in its worker, so its steps cannot be told from another's. " +
    'Await all work before the function returns, or use a command.',
);

function turnOf({ value, fault, log, elapsedMs }: CallResult): Turn {
  return { ...(fault === undefined ? outcomeOfValue(value) : { fault }), log, elapsedMs };
}

/** The reply waits for the work that the function left behind, and for its spans. That time is not the agent's. */
async function capturedCall(worker: Worker, call: WorkerCall, limits: Limits): Promise<CallResult> {
  const { timeoutMs, spentMs = 0 } = limits;
  const result = await worker.call(call, { ...limits, spentMs: spentMs - 2 * LINGER_MS });
  const isLate = result.fault === undefined && spentMs + result.elapsedMs > timeoutMs;
  return isLate ? { ...result, fault: timedOut(AGENT, limits) } : result;
}

const newAddress = (workerId: string) => `${workerId}.${randomUUID()}`;

/**
 * A JavaScript or Python function. A worker belongs to one attempt from its first turn to its last. With capture, it is
 * passed on only if it has nothing left to do, and all its calls came to the attempt's own address.
 */
export function functionAgent(userFunction: UserFunction, isolate: boolean, capture?: Capture): Agent {
  function envFor(workerId: string) {
    const address = newAddress(workerId);
    return capture ? { ...capture.envFor(address), [ADDRESS]: address } : {};
  }
  const pool = new WorkerPool({ ...userFunction, subject: AGENT, envFor });
  const served = new WeakMap<Worker, string[]>();
  let reusesWorkers = !isolate;

  function begin({ case: id }: AttemptRequest): AgentSession {
    let worker: Worker | undefined;
    let address: string | undefined;
    let mayGoOn = false;
    const session: AgentSession = {
      async send(request, limits) {
        const acquired = worker ?? (await pool.acquire(limits));
        if (!(acquired instanceof Worker)) return turnOf(acquired);
        worker = acquired;
        session.servedBefore = served.get(worker);
        if (!capture) return turnOf(await worker.call({ args: [request] }, limits));

        const recording = capture.record((address ??= newAddress(worker.id)));
        const result = await capturedCall(worker, { args: [request], address }, limits);
        const captured = await recording.finish({ answered: worker.usable, signal: limits.signal });
        if (recording.misaddressed) reusesWorkers = false;
        if (result.busy || captured.coverage === 'partial') mayGoOn = true;
        // All that a new worker does is for its first attempt, whatever address it goes to.
        return { ...turnOf(result), captured: recording.misaddressed && served.has(worker) ? MIXED : captured };
      },
      end() {
        if (!worker) return;
        served.set(worker, [...(served.get(worker) ?? []), id].slice(-REMEMBERED_CASES));
        if (mayGoOn) void worker.stop();
        if (reusesWorkers) pool.release(worker);
        else pool.retire(worker);
      },
    };
    return session;
  }
  return { begin, close: () => pool.close() };
}
