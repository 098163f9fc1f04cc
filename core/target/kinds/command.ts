import { randomUUID } from 'node:crypto';
import { runCommand } from '../../system/process';
import type { Place } from '../../system/process-tree';
import { AGENT, type Agent, type AgentSession } from '../agent';
import type { Capture } from '../capture/capture';
import { outcomeOfStdout } from '../reply';

/** One process for each turn. */
export function commandAgent(argv: string[], { cwd, env }: Place, capture?: Capture): Agent {
  const send: AgentSession['send'] = async (request, limits) => {
    const address = randomUUID();
    const recording = capture?.record(address);
    const { stdout, fault, log, elapsedMs } = await runCommand(argv, {
      ...limits,
      cwd,
      env: capture ? { ...env, ...capture.envFor(address) } : env,
      input: `${JSON.stringify(request)}\n`,
      subject: AGENT,
    });
    const captured = await recording?.finish({ answered: fault === undefined, signal: limits.signal });
    return { ...(fault === undefined ? outcomeOfStdout(stdout) : { fault }), log, elapsedMs, captured };
  };
  return { begin: () => ({ send }) };
}
