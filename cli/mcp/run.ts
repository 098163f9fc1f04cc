import { relative, resolve } from 'node:path';
import * as z from 'zod';
import { startRun } from '../../core/run/start';
import { distinctSuiteFiles, loadSuites } from '../../core/run/suites';
import type { Store } from '../../core/store/store';
import { findSuiteFiles } from '../../core/suite/find';
import { sum } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { oneLine, plural } from '../../core/util/format';
import { capped, describeFailures, PAGE } from './replies';

const names = (description: string) => z.array(z.string()).min(1).optional().describe(description);

export const validateInput = z.strictObject({
  paths: names('Suite files or folders. The default is every suite under the working folder.'),
});

export const runInput = validateInput.extend({
  cases: names('Only the cases with these ids.'),
  traits: names('Only cases with one of these traits.'),
  tags: names('Only cases with one of these tags.'),
  configs: names('Only these entries of run_matrix.'),
  repeats: z.int().min(1).max(100).optional().describe('Attempts for each case, to show flakiness.'),
});

async function load({ paths = [] }: z.infer<typeof validateInput>, cwd: string, { root }: Store) {
  const named = await findSuiteFiles(paths, cwd);
  const suiteFiles = distinctSuiteFiles(named, root);
  // A casetrace.yaml is checked with its suites, or else by itself.
  const files = suiteFiles.length > 0 ? suiteFiles : named;
  if (files.length === 0) throw new UserError(`Found no *.cases.yaml file in ${cwd}. "casetrace init" creates one.`);
  const { suites, diagnostics } = loadSuites(files, { root });
  const lines = diagnostics
    .toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
    .map(({ file, line, column, severity, message }) => {
      return `${relative(cwd, resolve(root, file))}:${line}:${column} ${severity}: ${oneLine(message, 400)}`;
    });
  const isValid = diagnostics.every(({ severity }) => severity !== 'error');
  return { suites: isValid ? (suites ?? []) : undefined, faults: capped(lines, PAGE) };
}

export async function validate(input: z.infer<typeof validateInput>, cwd: string, store: Store): Promise<string[]> {
  const { suites, faults } = await load(input, cwd, store);
  if (!suites) return ['Invalid.', ...faults];
  const cases = sum(suites.map((suite) => suite.cases.length));
  return [`Valid: ${plural(suites.length, 'suite')}, ${plural(cases, 'case')}.`, ...faults];
}

export async function runCases(
  input: z.infer<typeof runInput>,
  cwd: string,
  store: Store,
  { signal, onProgress }: { signal: AbortSignal; onProgress: (done: number, total: number) => void },
): Promise<string[]> {
  const { suites, faults } = await load(input, cwd, store);
  if (!suites) throw new UserError(['Nothing was run, because a suite is invalid.', ...faults].join('\n'));
  const notices = new Set<string>();
  let [done, total] = [0, 0];
  const run = await startRun(suites, input, {
    root: store.root,
    env: process.env,
    signal,
    repeats: input.repeats,
    onEvent(event) {
      if (event.type === 'started') total = event.attempts;
      else if (event.type === 'attempt') onProgress(++done, total);
      else if (event.type === 'notice') notices.add(event.message);
    },
  });
  return [...describeFailures(store, run), ...capped([...notices], 5)];
}
