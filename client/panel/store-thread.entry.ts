import { parentPort } from 'node:worker_threads';
import { messageOf, UserError } from '../../core/util/errors';
import { STORE_CALLS, type FromThread, type ToThread } from './store-calls';
import { StoreSource } from './store-source';

let source: StoreSource | undefined;

const send = (message: FromThread) => parentPort?.postMessage(message);

parentPort?.on('message', (message: ToThread) => {
  if (message === 'forget') return void (source = undefined);
  const { id, root, name, args } = message;
  try {
    if (source?.root !== root) source = new StoreSource(root);
    send({ id, value: Reflect.apply(STORE_CALLS[name], undefined, [source, ...args]) });
  } catch (error) {
    const stack = error instanceof UserError ? undefined : ((error as Error).stack ?? '');
    send({ id, fault: { message: messageOf(error), stack } });
  }
});
