import { EXIT, type ExitCode } from '../command';
import { printJson, printNote } from '../output';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Gives `work` a signal that Ctrl+C aborts, so that it can stop its agents and close its run. A second one exits. */
export async function interruptible<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
  const controller = new AbortController();
  let firstAt = 0;
  const interrupt = () => {
    if (controller.signal.aborted) {
      // npm and npx pass Ctrl+C on, so one key press arrives twice.
      if (performance.now() - firstAt > 500) process.exit(EXIT.cancelled);
      return;
    }
    firstAt = performance.now();
    controller.abort();
    printNote('\nCancelling…');
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

/** For a command that has nothing to show once it is cancelled. */
export function unlessCancelled(
  json: boolean | undefined,
  work: (signal: AbortSignal) => Promise<ExitCode>,
): Promise<ExitCode> {
  return interruptible(async (signal) => {
    try {
      return await work(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      if (json) printJson({ error: 'Cancelled.' });
      return EXIT.cancelled;
    }
  });
}
