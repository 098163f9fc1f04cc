import { WorkerPool } from '../../system/worker-pool';
import type { UserFunction } from '../../system/workers/launch';
import { Worker, type CallResult } from '../../system/workers/worker';
import { AGENT, type Agent, type AgentSession, type Turn } from '../agent';
import type { Capture } from '../capture/capture';
import { outcomeOfValue } from '../reply';

function turnOf({ value, fault, log, elapsedMs }: CallResult): Turn {
  return { ...(fault === undefined ? outcomeOfValue(value) : { fault }), log, elapsedMs };
}

/**
 * A JavaScript or Python function. Clients read their base URL once, when the agent's file is loaded, so a capture
 * address belongs to a worker, and the worker to one attempt from its first turn to its last.
 */
export function functionAgent(userFunction: UserFunction, capture?: Capture): Agent {
  const pool = new WorkerPool({ ...userFunction, subject: AGENT, envFor: capture && ((id) => capture.envFor(id)) });

  function begin(): AgentSession {
    let worker: Worker | undefined;
    let retire = false;
    return {
      async send(request, limits) {
        const acquired = worker ?? (await pool.acquire(limits));
        if (!(acquired instanceof Worker)) return turnOf(acquired);
        worker = acquired;
        const recording = capture?.record(worker.id);
        const result = await worker.call([request], limits);
        const captured = await recording?.finish({ answered: worker.usable, signal: limits.signal });
        // It may still be at work on this attempt, and what it sends next would be filed under another.
        if (captured && (captured.coverage === 'partial' || result.fault !== undefined)) retire = true;
        return { ...turnOf(result), captured };
      },
      end() {
        if (!worker) return;
        if (retire) void worker.stop();
        pool.release(worker);
      },
    };
  }
  return { begin, close: () => pool.close() };
}
