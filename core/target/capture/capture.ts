import type { Environment } from '../../system/environment';
import type { Trajectory } from '../trajectory';

/** A way to record what an agent does from outside. An address is unguessable, and belongs to one attempt. */
export interface Capture {
  /** The variables that make a process report to `address`. */
  envFor(address: string): Environment;
  /** Records all that comes from the process of this address. */
  record(address: string): Recording;
  close(): Promise<void>;
}

export interface Recording {
  /** For an HTTP agent: the headers that make it report to this recording. */
  headers?: Record<string, string>;
  /** Something came from the process that was not sent to this attempt's own address. */
  misaddressed?: boolean;
  /** Called once the agent has answered or failed. Rejects only on abort. */
  finish(options: { answered: boolean; signal: AbortSignal }): Promise<Trajectory>;
}

/** A loopback address must not be sent through the company's proxy. */
export function bypassingProxies(env: Environment): Environment {
  const hosts = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return hosts.startsWith('*,') ? {} : { NO_PROXY: hosts, no_proxy: hosts };
}
