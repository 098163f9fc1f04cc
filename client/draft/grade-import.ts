import { requireTrust } from '../faults';
import type { Services } from '../services';
import { withSuite } from './with-suite';

/** Grades imported traces as a new run, and shows its Production page. */
export async function gradeImport(services: Services, root: string, imported: string): Promise<void> {
  const { projects, runner, panel } = services;
  requireTrust();
  await withSuite(services, 'Grading needs a suite', async (suite) => {
    const job = { kind: 'regradeRun' as const, run: imported, files: [suite.uri.fsPath] };
    const [run] = (await runner.perform(projects.at(root), job, { title: `Grading with ${suite.file}` })).runs;
    if (run !== undefined) panel.show(root, { page: 'production', run });
  });
}
