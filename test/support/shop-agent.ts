import { existsSync, readFileSync } from 'node:fs';

/**
 * An agent for tests of the editor. It answers with its question and matrix entry after one tool call, and adds
 * a line to calls.log. Asked to "wait", it starts a child, notes both ids in pids.json, and waits for the file `go`.
 */
export const SHOP_AGENT = `
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const { case: id, inputs, config } = JSON.parse(readFileSync(0, 'utf8'));
appendFileSync('calls.log', [id, config?.name].join(' ').trim() + '\\n');
if (inputs.query === 'wait' && !existsSync('go')) {
  const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 300000)'], { stdio: 'ignore' });
  writeFileSync('pids.tmp', JSON.stringify([process.ppid, process.pid, child.pid]));
  renameSync('pids.tmp', 'pids.json');
  while (!existsSync('go')) await sleep(100);
  child.kill();
}
const steps = [{ kind: 'tool', name: 'look_up', input: { text: inputs.query }, output: 'found' }];
console.log(JSON.stringify({ output: ['You asked', inputs.query, config?.name].join(' ').trim(), steps }));
`;

export const SHOP_TARGET = 'target:\n  command: [node, agent.mjs]\n';

/** The agent's calls so far, sorted, such as "price fast". */
export function callsIn(folder) {
  const log = `${folder}/calls.log`;
  return existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean).sort() : [];
}

/** The runner, the waiting agent and its child. It throws until the agent is waiting. */
export function waitingProcesses(folder) {
  return JSON.parse(readFileSync(`${folder}/pids.json`, 'utf8'));
}
