import { createContext, Script, type Context } from 'node:vm';

const LIMIT_MS = 1000;
/** What a pattern gets once it has run out of time, so that one bad line does not cost a second on every case. */
const SECOND_CHANCE_MS = 50;

const overran = new Set<string>();
let sandbox: { context: Context; script: Script } | undefined;

/** Runs our own `work` on a user's pattern or schema. Only a script's timeout can interrupt a regular expression. */
export function limit<Result>(source: string, work: () => Result): Result {
  sandbox ??= { context: createContext({}), script: new Script('work()') };
  sandbox.context.work = work;
  try {
    const timeout = overran.has(source) ? SECOND_CHANCE_MS : LIMIT_MS;
    return sandbox.script.runInContext(sandbox.context, { timeout }) as Result;
  } catch (error) {
    // The timeout's error belongs to the sandbox, so it is no instance of our Error.
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    overran.add(source);
    throw new Error(
      'The pattern or schema took too long and was stopped. Look for a repeat inside a repeat, as in (a+)+.',
      {
        cause: error,
      },
    );
  } finally {
    sandbox.context.work = undefined;
  }
}
