import type { TargetSettings } from '../../suite/schema/target';
import { httpAgent, MODULE_AGENT } from './javascript';
import { PYTHON_AGENT } from './python';

export const DEFAULT_PORT = 8765;

export interface StarterAgent {
  file: string;
  source: string;
  target: TargetSettings;
}

interface Starter {
  label: string;
  detail: string;
  agent(name: string, port: number): StarterAgent;
}

export const STARTERS = {
  js: {
    label: 'JavaScript',
    detail: 'A function in a JavaScript or TypeScript module',
    agent(name) {
      const file = `${name}-agent.mjs`;
      return { file, source: MODULE_AGENT, target: { module: { path: file }, isolate: true } };
    },
  },
  python: {
    label: 'Python',
    detail: 'A function in a Python file',
    agent(name) {
      const file = `${name.replace(/[-.]/g, '_')}_agent.py`;
      return { file, source: PYTHON_AGENT, target: { python: { path: file, function: 'answer' }, isolate: true } };
    },
  },
  http: {
    label: 'HTTP',
    detail: 'A service in any language; the starter is a small Node server',
    agent: (name, port) => ({
      file: `${name}-server.mjs`,
      source: httpAgent(port),
      target: { http: { url: `http://127.0.0.1:${port}/` } },
    }),
  },
} satisfies Record<string, Starter>;

export type StarterKind = keyof typeof STARTERS;
export const STARTER_KINDS = Object.keys(STARTERS) as StarterKind[];
