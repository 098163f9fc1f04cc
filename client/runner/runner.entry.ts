import { messageOf, UserError } from '../../core/util/errors';
import { InvalidSuites, perform } from './jobs';
import { ModelRelay } from './model-relay';
import { toRunnerSchema, type Ending, type FromRunner, type Start } from './protocol';

const cancel = new AbortController();
const relay = new ModelRelay(send);

/** Once the window has closed there is nobody to tell, and the job still has to wind down. */
function send(message: FromRunner, onSent = () => {}): void {
  process.send?.(message, undefined, undefined, onSent);
}

async function endingOf({ job, root, overlay, concurrency, judge, storedKeys }: Start): Promise<Ending> {
  try {
    const outcome = await perform(job, overlay, {
      root,
      env: process.env,
      signal: cancel.signal,
      concurrency,
      storedKeys,
      fallbackJudge: judge?.kind === 'editor' ? relay.model(judge) : judge?.endpoint,
      onEvent: (event) => send({ type: 'event', event }),
    });
    return { type: 'done', outcome };
  } catch (error) {
    if (error instanceof InvalidSuites) return { type: 'invalid', problems: error.problems };
    if (error instanceof UserError) return { type: 'fault', message: error.message };
    if (cancel.signal.aborted) return { type: 'done', outcome: { runs: [] } };
    return { type: 'fault', message: messageOf(error), stack: (error as Error).stack ?? '' };
  }
}

process.on('message', (received) => {
  const message = toRunnerSchema.parse(received);
  if (message.type === 'start') void endingOf(message).then((ending) => send(ending, () => process.exit()));
  else if (message.type === 'cancel') cancel.abort();
  else relay.settle(message);
});
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, () => cancel.abort());
