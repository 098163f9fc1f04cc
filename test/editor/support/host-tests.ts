import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** This file is bundled into the extension host, where there is `vscode` and `node:assert` but no Vitest. */

const TEST_TIMEOUT_MS = 90_000;

/** Turns `{ title: async () => {} }` into the `run` that a host test file exports. They run in order. */
export function hostTests(tests) {
  return async function run() {
    const results = [];
    for (const [title, test] of Object.entries(tests)) {
      const timeout = sleep(TEST_TIMEOUT_MS, undefined, { ref: false }).then(() => Promise.reject('It never ended.'));
      try {
        await Promise.race([test(), timeout]);
        results.push({ title });
      } catch (error) {
        results.push({ title, error: error?.stack ?? String(error) });
      }
    }
    writeFileSync(join(__dirname, 'report.json'), JSON.stringify(results));
  };
}

/** Tries `check` until it stops throwing, and gives its value. */
export async function eventually(check, timeoutMs = 45_000) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
