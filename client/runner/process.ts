import { fork, type ChildProcess } from 'node:child_process';
import { fromRunnerSchema, type Ending, type FromRunner, type ToRunner } from './protocol';

/** A cancelled runner needs a moment to end its agents and close its run. */
const WIND_DOWN_MS = 15_000;

export interface RunnerListener {
  onMessage(message: Exclude<FromRunner, Ending>): void;
  /** What the process printed, which only a crash should make it do. */
  onOutput(text: string): void;
}

/** The editor's end of one runner. */
export class RunnerProcess {
  /** Settles once the process is gone. */
  readonly ended: Promise<Ending>;
  private readonly child: ChildProcess;
  private ending?: Ending;

  constructor(script: string, listener: RunnerListener) {
    this.child = fork(script, {
      execArgv: [],
      // On the desktop, the program that runs this code is Electron.
      env: { ...process.env, ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }) },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // It has to outlive an editor that is killed with its process group, for long enough to end the agents.
      detached: process.platform !== 'win32',
    });
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => listener.onOutput(text));
    this.child.on('message', (received) => this.receive(received, listener));
    this.ended = new Promise((resolve, reject) => {
      this.child.on('error', reject).on('close', (code, signal) => {
        const message = `The runner stopped (${signal ?? `exit code ${code}`}). The Runs view has what had finished.`;
        resolve(this.ending ?? { type: 'fault', message, stack: '' });
      });
    });
  }

  /** A message to a runner that has gone is dropped: `ended` says why it went. */
  send(message: ToRunner): void {
    this.child.send(message, () => {});
  }

  cancel(): void {
    this.send({ type: 'cancel' });
    setTimeout(() => this.child.kill('SIGKILL'), WIND_DOWN_MS).unref();
  }

  private receive(received: unknown, listener: RunnerListener): void {
    const { data: message, error } = fromRunnerSchema.safeParse(received);
    if (!message) {
      this.ending = { type: 'fault', message: 'The runner sent an unknown message.', stack: error.message };
      this.cancel();
    } else if (message.type === 'done' || message.type === 'invalid' || message.type === 'fault') {
      this.ending ??= message;
    } else {
      listener.onMessage(message);
    }
  }
}
