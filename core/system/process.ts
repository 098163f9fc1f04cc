import { isUtf8 } from 'node:buffer';
import { MAX_REPLY_BYTES, notText, TIMED_OUT, timedOut, tooLarge, within, type Limits } from './limits';
import { Log, withEndOfLog } from './log';
import { describeEnding, forUserProgram, ProcessTree, type Place } from './process-tree';

export interface CommandOptions extends Place, Limits {
  input: string;
  /** How a fault names the program, as in "The agent". */
  subject: string;
}

export interface CommandResult {
  stdout: string;
  /** The end of stderr. */
  log: string;
  /** Why it did not end well, followed by the last lines of stderr. */
  fault?: string;
  elapsedMs: number;
}

/** Runs a program to its end, with no shell. Rejects only on abort, once the program and all that it started are gone. */
export async function runCommand(argv: readonly string[], options: CommandOptions): Promise<CommandResult> {
  const { cwd, env, input, subject, signal } = options;
  signal.throwIfAborted();
  const [program = ''] = argv;
  const start = performance.now();
  let tree: ProcessTree;
  try {
    tree = new ProcessTree(argv, { cwd, env: forUserProgram(env) }, 'pipe');
  } catch (error) {
    return { stdout: '', log: '', fault: describeEnding(subject, program, { error }), elapsedMs: 0 };
  }

  const { child } = tree;
  const stderr = new Log();
  const chunks: Buffer[] = [];
  let bytes = 0;
  let exitedAt: number | undefined;
  stderr.follow(child.stderr);
  child.stdout?.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= MAX_REPLY_BYTES) chunks.push(chunk);
    else void tree.stop();
  });
  child.on('exit', () => (exitedAt = performance.now()));
  child.stdin?.end(input);

  const ending = await within(tree.ended, options).finally(() => tree.stop());
  const log = stderr.take();
  const elapsedMs = (exitedAt ?? performance.now()) - start;
  const failed = (fault: string) => ({ stdout: '', log, fault: withEndOfLog(fault, log), elapsedMs });
  if (bytes > MAX_REPLY_BYTES) return failed(tooLarge(subject));
  if (ending === TIMED_OUT) return failed(timedOut(subject, options));

  const output = Buffer.concat(chunks);
  const stdout = new TextDecoder().decode(output);
  if ('code' in ending && ending.code === 0)
    return isUtf8(output) ? { stdout, log, elapsedMs } : failed(notText(subject));
  // Some programs say why they failed on stdout.
  return {
    stdout,
    log,
    fault: withEndOfLog(describeEnding(subject, program, ending), log.trim() || stdout),
    elapsedMs,
  };
}
