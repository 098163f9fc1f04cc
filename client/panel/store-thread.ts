import { Worker } from 'node:worker_threads';
import { bundlePath } from '../../core/system/files';
import { UserError } from '../../core/util/errors';
import type { ArgumentsOf, CallName, FromThread, ToThread, ValueOf } from './store-calls';

/** One project's store, as the panel reaches it. */
export interface PanelStore {
  root: string;
  call<Name extends CallName>(name: Name, ...args: ArgumentsOf<Name>): Promise<ValueOf<Name>>;
}

/** Reads runs in a thread, since a large one would hold up every extension of the window. Calls are met in order. */
export class StoreThread {
  private readonly waiting = new Map<number, (answer: FromThread) => void>();
  private worker?: Worker;
  private lastId = 0;

  storeAt(root: string): PanelStore {
    return { root, call: (name, ...args) => this.call(root, name, args) };
  }

  forget(): void {
    this.worker?.postMessage('forget' satisfies ToThread);
  }

  dispose(): void {
    void this.worker?.terminate();
  }

  private async call<Name extends CallName>(root: string, name: Name, args: unknown[]): Promise<ValueOf<Name>> {
    const id = ++this.lastId;
    const { value, fault } = await new Promise<FromThread>((resolve) => {
      this.waiting.set(id, resolve);
      (this.worker ??= this.start()).postMessage({ id, root, name, args } satisfies ToThread);
    });
    this.waiting.delete(id);
    if (!fault) return value as ValueOf<Name>;
    throw fault.stack === undefined ? new UserError(fault.message) : Object.assign(new Error(), fault);
  }

  private start(): Worker {
    return new Worker(bundlePath('store-thread.mjs'), { execArgv: [] })
      .on('message', (answer: FromThread) => this.waiting.get(answer.id)?.(answer))
      .on('error', ({ message, stack = '' }) => {
        this.worker = undefined;
        for (const [id, settle] of this.waiting) settle({ id, fault: { message, stack } });
      });
  }
}
