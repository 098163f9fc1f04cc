import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { projectWith, writeTraces } from './support/inputs.mjs';
import { atMost, casetrace, medians, memory, row, runNode, table, time } from './support/measure.mjs';

const FLOOR = `for (const line of fs.readFileSync('traces.jsonl', 'utf8').split('\\n')) if (line) JSON.parse(line);`;

async function importOf(megabytes, rounds) {
  const root = projectWith();
  const written = writeTraces(join(root, 'traces.jsonl'), megabytes * 1e6);
  const figures = await medians(async () => {
    const ours = await casetrace(['import', 'traces.jsonl', '--json'], root);
    const floor = await runNode(['--eval', FLOOR], root);
    const { traces } = JSON.parse(ours.stdout);
    assert.deepEqual(
      [traces.length, traces.flatMap((trace) => trace.tool_calls).length],
      [written.traces, written.calls],
    );
    assert.equal(floor.exitCode, 0);
    rmSync(join(root, '.casetrace/runs'), { recursive: true });
    return { ms: ours.ms, mib: ours.mib, floorMs: floor.ms };
  }, rounds);
  rmSync(root, { recursive: true });
  return figures;
}

export default async function importing() {
  const usual = await importOf(100);
  const large = await importOf(400, 1);
  table('Importing JSON Lines', 'Work', 'Casetrace', 'Against', 'Ratio', 'Goal');
  row(
    '100 MB, against reading and `JSON.parse` alone',
    time(usual.ms),
    time(usual.floorMs),
    ...atMost(usual.ms / usual.floorMs, 4),
  );
  row(
    'Peak memory at 400 MB, against 100 MB',
    memory(large.mib),
    memory(usual.mib),
    ...atMost(large.mib / usual.mib, 1.25),
  );
}
