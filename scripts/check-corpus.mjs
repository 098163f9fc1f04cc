// Reads each file of traces or labels that a folder's expected.json lists, with the built CLI, and compares the figures.
// Usage: node scripts/check-corpus.mjs FOLDER...
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { execaSync } from 'execa';

const CLI = join(import.meta.dirname, '../dist/cli.mjs');

function casetrace(root, ...args) {
  const { stdout, stderr, exitCode } = execaSync(process.execPath, [CLI, ...args, '--json'], {
    cwd: root,
    reject: false,
  });
  if (exitCode !== 0) throw new Error(`casetrace ${args[0]} exited with ${exitCode}: ${stderr}`);
  return JSON.parse(stdout);
}

function total(traces, field) {
  const known = traces.map((trace) => trace[field]).filter((count) => count !== null);
  return known.length === 0 ? null : known.reduce((sum, count) => sum + count);
}

const rounded = (shares) => Object.fromEntries(Object.entries(shares).map(([k, share]) => [k, share.toFixed(3)]));

function traceFigures(root, file, expected) {
  const { run, traces, problems } = casetrace(root, 'import', file);
  const figures = [
    ['traces', traces.length, expected.traces],
    ['tool calls', traces.flatMap((trace) => trace.tool_calls).length, expected.toolCalls],
    ["first trace's tools", traces[0].tool_calls, expected.firstTraceTools],
    ['input tokens', total(traces, 'input_tokens'), expected.inputTokens],
    ['output tokens', total(traces, 'output_tokens'), expected.outputTokens],
    ['records left out', problems, []],
  ];
  const passHatK = expected.facts?.passHatK;
  if (passHatK) figures.push(['pass^k', rounded(casetrace(root, 'report', run).pass_hat_k), rounded(passHatK)]);
  return figures;
}

function labelFigures(root, file, { facts }) {
  const { n, agreement, kappa, confusion } = casetrace(root, 'calibrate', '--labels', file);
  const { tp, fp, fn, tn } = facts;
  return [
    ['labels', n, facts.n],
    ['agreement', agreement?.toFixed(6), facts.agreement.toFixed(6)],
    ['kappa', kappa?.toFixed(6), facts.cohenKappa.toFixed(6)],
    ['confusion table', confusion, { both_pass: tp, false_pass: fp, false_fail: fn, both_fail: tn }],
  ];
}

const holdsLabels = ({ file, facts }) => file.endsWith('.csv') && facts?.cohenKappa !== undefined;

/** What differs from the expected figures, as sentences. */
function mismatches(root, file, expected) {
  return (holdsLabels(expected) ? labelFigures : traceFigures)(root, file, expected)
    .filter(([, actual, wanted]) => !isDeepStrictEqual(actual, wanted))
    .map(([name, actual, wanted]) => `${name}: expected ${JSON.stringify(wanted)}, got ${JSON.stringify(actual)}`);
}

const folders = process.argv.slice(2);
if (folders.length === 0) {
  console.error('Usage: node scripts/check-corpus.mjs FOLDER...');
  process.exit(2);
}

const root = mkdtempSync(join(tmpdir(), 'casetrace-corpus-'));
mkdirSync(join(root, '.casetrace'));
const counts = { passed: 0, failed: 0 };
try {
  for (const folder of folders) {
    const listed = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
    // Any other entry describes a file that Casetrace does not read.
    for (const expected of listed.filter((entry) => entry.traces !== null || holdsLabels(entry))) {
      let faults;
      try {
        faults = mismatches(root, resolve(folder, expected.file), expected);
      } catch (error) {
        faults = [error.message];
      }
      counts[faults.length === 0 ? 'passed' : 'failed']++;
      for (const fault of faults) console.log(`FAIL ${expected.file}: ${fault}`);
    }
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed > 0 || counts.passed === 0 ? 1 : 0;
