import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { project } from '../support/project';
import { runSuite } from '../targets/support/run';
import { customerCases, expectScripted, toolModel } from '../targets/support/tool-model';
import { installed, newerNode } from './examples';

const AT_ONCE = 16;
/** More cases than workers, so that some workers serve a second case. */
const CASES = 24;

describe.each(['ai-sdk', 'langgraph', 'openai-agents'])('%s', (example) => {
  let module;
  beforeAll(async () => {
    const interpreter = await newerNode();
    module = { path: join(await installed(example, interpreter), 'agent.mjs'), interpreter };
  });

  test.each(['proxy', 'otlp'])(
    `capture: %s gives the script's calls, arguments and tokens at ${AT_ONCE} at once`,
    async (capture) => {
      const model = await toolModel({ together: AT_ONCE });
      const notes = project({ connections: '', processes: '' });
      const env = {
        NODE_OPTIONS: `--import=${pathToFileURL(join(import.meta.dirname, 'loopback-only.mjs'))}`,
        CONNECTIONS_FILE: notes.path('connections'),
        PROCESSES_FILE: notes.path('processes'),
        LANGSMITH_TRACING: 'false',
        LANGCHAIN_TRACING_V2: 'false',
      };
      const { all, exitCode } = await runSuite(
        { target: { module, env, capture }, cases: customerCases(CASES) },
        {
          concurrency: AT_ONCE,
          env: { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: 'sk-for-the-scripted-model' },
        },
      );
      expect(all).toHaveLength(CASES);
      for (const { id, trace } of all) expectScripted(id, trace);
      expect(exitCode).toBe(0);
      expect(new Set(notes.read('processes').trim().split('\n')).size).toBe(AT_ONCE);
      expect(model.requests).toHaveLength(CASES * 3);
      expect(new Set(notes.read('connections').trim().split('\n'))).toEqual(new Set(['127.0.0.1']));
    },
  );
});
