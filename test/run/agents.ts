import { existsSync } from 'node:fs';

/** The source of a command agent whose body sees `request`, and whose returned value is its reply. */
export const agent = (body) => `
import fs from 'node:fs';
const request = JSON.parse(fs.readFileSync(0, 'utf8'));
const reply = await (async () => { ${body} })();
process.stdout.write(typeof reply === 'string' ? reply : JSON.stringify(reply));
`;

/** Answers with the query, and notes each call in calls.log. */
export const ECHO = agent(`
  fs.appendFileSync('calls.log', request.case + '\\n');
  if (request.inputs.query === 'crash') throw new Error('the index is down');
  return { output: request.inputs.query, steps: [] };
`);

export const COMMAND = { command: [process.execPath, 'agent.mjs'] };

/** A case that passes where the answer holds "yes". */
export const caseOf = (id, query = 'yes', more = {}) => ({
  id,
  inputs: { query },
  outputs: { checks: [{ contains: 'yes' }] },
  ...more,
});

export const statuses = ({ results }) =>
  Object.fromEntries(results.map((each) => [each.config ? `${each.case}/${each.config}` : each.case, each.status]));

export const callsIn = (folder) =>
  existsSync(folder.path('calls.log')) ? folder.read('calls.log').trim().split('\n') : [];
