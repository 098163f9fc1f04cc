import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { projectWith } from './support/inputs.mjs';
import {
  atMost,
  casetrace,
  casetraceJson,
  FEW_ROUNDS,
  medians,
  memory,
  row,
  runNode,
  table,
  time,
} from './support/measure.mjs';
import { SHAPES, writeTraces } from './support/traces.mjs';

const FILE = 'traces.jsonl';
const FLOOR = `for (const line of fs.readFileSync('${FILE}', 'utf8').split('\\n')) if (line) JSON.parse(line);`;

/** Without `--json`, whose list of traces has to grow with the file. */
async function timedImport(root, written) {
  const { ms, mib, stdout } = await casetrace(['import', FILE], root);
  assert.ok(stdout.startsWith(`Imported ${written.traces.toLocaleString('en')} traces`), stdout);
  rmSync(join(root, '.casetrace/runs'), { recursive: true });
  return { ms, mib };
}

async function importOf(shape) {
  const root = projectWith();
  const written = writeTraces(join(root, FILE), 100e6, shape);
  const { traces } = await casetraceJson(['import', FILE], root);
  assert.equal(traces.flatMap((trace) => trace.tool_calls).length, written.calls);
  const figures = await medians(async () => {
    const floor = await runNode(['--eval', FLOOR], root);
    assert.equal(floor.exitCode, 0);
    return { ...(await timedImport(root, written)), floorMs: floor.ms };
  }, FEW_ROUNDS);
  const large = await timedImport(root, writeTraces(join(root, FILE), 300e6, shape));
  rmSync(root, { recursive: true });
  return { ...figures, largeMib: large.mib };
}

export default async function importing() {
  const columns = ['Casetrace', 'Reading and `JSON.parse`', 'Ratio', 'Goal', 'Peak memory', 'At 300 MB'];
  table('Importing 100 MB of JSON Lines', 'Records', ...columns);
  for (const shape of Object.values(SHAPES)) {
    const { ms, floorMs, mib, largeMib } = await importOf(shape);
    row(shape.name, time(ms), time(floorMs), ...atMost(ms / floorMs, 4), memory(mib), memory(largeMib));
  }
}
