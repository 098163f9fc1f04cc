import { EXIT } from '../command';
import { printNote } from '../output';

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
