import { resolve } from 'node:path';
import type { TargetSettings } from '../suite/schema/target';
import type { Environment } from '../system/environment';
import type { Limits } from '../system/limits';
import { UserError } from '../util/errors';
import type { Agent, AttemptRequest } from './agent';
import { runAttempt, type AttemptResult } from './attempt';
import type { Capture } from './capture/capture';

export type { AttemptRequest, AttemptResult };

export interface Target {
  /** A fault of the agent is `trace.error`. Rejects only on abort, once all that the attempt started has ended. */
  attempt(request: AttemptRequest, limits: Limits): Promise<AttemptResult>;
  close(): Promise<void>;
}

export interface TargetContext {
  /** The folder of the file that names the target. Paths start from it, and the agent runs in it. */
  folder: string;
  root: string;
  env: Environment;
}

async function openCapture(settings: TargetSettings, env: Environment): Promise<Capture | undefined> {
  if (settings.capture === 'proxy') return (await import('./capture/proxy')).openProxy(settings, env);
  if (settings.capture === 'otlp') return (await import('./capture/otlp')).openOtlp(settings, env);
  return undefined;
}

/** Each kind's code is loaded only by a suite that uses it. */
async function openAgent(
  settings: TargetSettings,
  { folder: cwd, root, env }: TargetContext,
  capture?: Capture,
): Promise<Agent> {
  const { command, module, python, http, chat } = settings;
  if (chat) return (await import('./kinds/chat')).chatAgent(chat, env);
  if (http) return (await import('./kinds/http')).httpAgent(http, capture);
  if (command) return (await import('./kinds/command')).commandAgent(command, { cwd, env }, capture);
  const source = python ?? module;
  if (!source) throw new UserError('The target names no agent.');
  const { functionAgent } = await import('./kinds/function');
  const language = python ? 'python' : 'javascript';
  const name = python?.function ?? module?.export ?? 'default';
  return functionAgent(
    { language, file: resolve(cwd, source.path), root, name, interpreter: source.interpreter, cwd, env },
    settings.isolate ?? false,
    capture,
  );
}

/** Throws a UserError where the settings cannot work for any case. No agent is started before the first attempt. */
export async function openTarget(settings: TargetSettings, context: TargetContext): Promise<Target> {
  const env = { ...context.env, ...settings.env };
  const capture = await openCapture(settings, env);
  try {
    const agent = await openAgent(settings, { ...context, env }, capture);
    return {
      attempt: (request, limits) => runAttempt(agent, request, limits),
      async close() {
        await agent.close?.();
        await capture?.close();
      },
    };
  } catch (error) {
    await capture?.close();
    throw error;
  }
}
