import { Store } from '../../../core/store/store';
import { project } from '../../support/project';

/** Cases whose queries are also their ids. */
export const casesFor = (...queries) => queries.map((query) => ({ id: query, inputs: { query } }));

/** Runs a suite through the built CLI, and gives what was stored for each case: `{ trace, log, status }`. */
export async function runSuite(suite, { files = {}, env = {}, concurrency = 4, prepare = async () => {} } = {}) {
  const home = project({ 'a.cases.yaml': JSON.stringify({ cases: casesFor('hi'), ...suite }, null, 2), ...files });
  await prepare(home);
  const { run: id, exitCode } = await home.json(['run', '--concurrency', String(concurrency)], { env });
  const store = new Store(home.root);
  const run = store.read(id);
  const all = run.results.map((result) => ({
    ...store.body(run, result.attempts[0]),
    id: result.case,
    status: result.status,
  }));
  const cases = Object.fromEntries(all.map((result) => [result.id, result]));
  return { home, exitCode, folder: run.folder, all, cases, ...all[0] };
}

/** The source of a command agent whose `body` has the request as `request`. */
export const commandSource = (body) =>
  `import { json } from 'node:stream/consumers';\nconst request = await json(process.stdin);\n${body}`;

export const NODE_AGENT = { command: [process.execPath, 'agent.mjs'] };
