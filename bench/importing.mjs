import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { projectWith } from './support/inputs.mjs';
import { atMost, casetrace, FEW_ROUNDS, medians, memory, row, runNode, table, time } from './support/measure.mjs';
import { SHAPES, writeTraces } from './support/traces.mjs';

const FILE = 'traces.jsonl';
const FLOOR = `for (const line of fs.readFileSync('${FILE}', 'utf8').split('\\n')) if (line) JSON.parse(line);`;

async function timedImport(root, written) {
  const { ms, mib, stdout } = await casetrace(['import', FILE], root);
  assert.ok(stdout.startsWith(`Imported ${written.traces.toLocaleString('en')} traces`), stdout);
  rmSync(join(root, '.casetrace/runs'), { recursive: true });
  return { ms, mib };
}

async function listedImport(root, written) {
  const { mib, stdout } = await casetrace(['import', FILE, '--json'], root);
  assert.equal(JSON.parse(stdout).traces.flatMap((trace) => trace.tool_calls).length, written.calls);
  rmSync(join(root, '.casetrace/runs'), { recursive: true });
  return { mib };
}

async function importOf(shape) {
  const root = projectWith();
  const written = writeTraces(join(root, FILE), 100e6, shape);
  await listedImport(root, written);
  const figures = await medians(async () => {
    const floor = await runNode(['--eval', FLOOR], root);
    assert.equal(floor.exitCode, 0);
    return { ...(await timedImport(root, written)), floorMs: floor.ms };
  }, FEW_ROUNDS);
  const more = writeTraces(join(root, FILE), 300e6, shape);
  const [large, listed] = [await timedImport(root, more), await listedImport(root, more)];
  rmSync(root, { recursive: true });
  return { ...figures, largeMib: large.mib, listedMib: listed.mib };
}

export default async function importing() {
  const columns = [
    'Casetrace',
    'Reading and `JSON.parse`',
    'Ratio',
    'Goal',
    'Peak memory',
    'At 300 MB',
    'With `--json`',
  ];
  table('Importing 100 MB of JSON Lines', 'Records', ...columns);
  for (const shape of Object.values(SHAPES)) {
    const { ms, floorMs, mib, largeMib, listedMib } = await importOf(shape);
    row(shape.name, time(ms), time(floorMs), ...atMost(ms / floorMs, 4), ...[mib, largeMib, listedMib].map(memory));
  }
}
