import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { CUSTOM_THRESHOLD, CUSTOM_TIMEOUT_MS, type CustomSettings } from '../evaluators/custom';
import { hidesSecret, HINGES_ON_SECRET } from '../evaluators/missing-facts';
import { broken, scored, ungraded, type Outcome } from '../evaluators/outcome';
import type { Environment } from '../system/environment';
import { runCommand } from '../system/process';
import { WorkerPool } from '../system/worker-pool';
import { statusSchema, type Location } from '../trace/verdict';
import { oneLine } from '../util/format';
import { tryParseJson } from '../util/json';
import type { GradingTask } from './subject';

/** Python's None and a JSON null both mean "not given". */
function omissible<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullish().transform((value) => value ?? undefined);
}

/** It is strict so that a misspelt `pass` beside a score cannot leave the score to decide. */
export const resultSchema = z.strictObject({
  pass: omissible(z.boolean()),
  status: omissible(statusSchema),
  score: omissible(z.number()),
  reason: omissible(z.string()),
  evidence: omissible(z.array(z.object({ step: omissible(z.int()), quote: omissible(z.string()) }))),
  expected: omissible(z.string()),
  actual: omissible(z.string()),
});

const FORMS = 'Return true, false, a score, or an object with pass, status or score.';
const USUAL_SCORES = { pass: 1, fail: 0, error: null, ungraded: null };

function outcomeOf(value: unknown, threshold: number): Outcome {
  const short = typeof value === 'boolean' ? { pass: value } : typeof value === 'number' ? { score: value } : value;
  const { data, error } = resultSchema.safeParse(short);
  const returned = `The evaluator returned ${value == null ? 'nothing' : oneLine(JSON.stringify(value))}.`;
  if (!data) {
    const [issue] = error.issues;
    const detail = typeof value === 'object' && value && issue ? ` ${[...issue.path, issue.message].join(': ')}.` : '';
    return broken(`${returned}${detail} ${FORMS}`);
  }
  const { pass, status: stated, score, reason = returned, ...details } = data;
  const status = pass === undefined ? stated : pass ? 'pass' : 'fail';
  if (stated !== undefined && stated !== status) return broken(`${returned} Its pass and status disagree.`);
  if (status === undefined)
    return score === undefined ? broken(`${returned} ${FORMS}`) : scored(score, threshold, reason, details);
  const usual = USUAL_SCORES[status];
  return { status, score: usual === null ? null : (score ?? usual), reason, ...details };
}

export function requestOf(
  { subject: { id, inputs, metadata }, trace }: GradingTask,
  options: CustomSettings['options'] = {},
) {
  return { case: { id, inputs, metadata: metadata ?? { traits: [], distractors: [], tags: [] } }, trace, options };
}

/** Runs the user's evaluators, each in a process that can be killed. Functions keep their workers for the run. */
export class CustomEvaluators {
  private readonly pools = new Map<Environment, Map<string, WorkerPool>>();

  constructor(private readonly root: string) {}

  async grade(settings: CustomSettings, at: Location, task: GradingTask): Promise<Outcome> {
    const { trace, env, signal } = task;
    // There is no telling what the code looks at, and "no secret was leaked" must not pass because it was taken out.
    const written = [trace.output, ...trace.steps.filter(({ kind }) => kind === 'tool').map(({ input }) => input)];
    if (written.some((part) => hidesSecret(trace, part))) return ungraded(HINGES_ON_SECRET);

    const cwd = dirname(resolve(this.root, at.file));
    const limits = { timeoutMs: settings.timeout_ms ?? CUSTOM_TIMEOUT_MS, signal };
    const request = requestOf(task, settings.options);
    const threshold = settings.threshold ?? CUSTOM_THRESHOLD;
    const withLog = (outcome: Outcome, log: string): Outcome =>
      log.trim() ? { ...outcome, notes: [`It printed: ${log.trim().slice(-2000)}`] } : outcome;

    if (settings.command) {
      const input = JSON.stringify(request);
      const { stdout, log, fault } = await runCommand(settings.command, {
        cwd,
        env,
        input,
        subject: 'The evaluator',
        ...limits,
      });
      if (fault) return broken(fault);
      const value = tryParseJson(stdout);
      if (value !== undefined) return withLog(outcomeOf(value, threshold), log);
      return broken(
        `The evaluator printed ${oneLine(stdout) || 'nothing'}, which is not JSON. Print the verdict alone, and log to stderr.`,
      );
    }
    const { value, log, fault } = await this.poolOf(settings, cwd, env).call([request], limits);
    return fault ? broken(fault) : withLog(outcomeOf(value, threshold), log);
  }

  async close(): Promise<void> {
    await Promise.all([...this.pools.values()].flatMap((pools) => [...pools.values()].map((pool) => pool.close())));
  }

  private poolOf({ module, python }: CustomSettings, cwd: string, env: Environment): WorkerPool {
    const file = resolve(cwd, python?.path ?? module?.path ?? '');
    const name = python?.function ?? module?.export ?? 'default';
    const pools = this.pools.get(env) ?? new Map<string, WorkerPool>();
    const key = JSON.stringify([cwd, file, name]);
    const language = python ? 'python' : 'javascript';
    const pool =
      pools.get(key) ?? new WorkerPool({ language, file, root: this.root, name, cwd, env, subject: 'The evaluator' });
    this.pools.set(env, pools.set(key, pool));
    return pool;
  }
}
