import { suiteOf } from '../commands/subject';
import { notify } from '../faults';
import { createSuite } from '../onboarding/create-suite';
import type { Services } from '../services';
import type { SuiteTests } from '../testing/suite-tests';

/** Acts on the suite that the user picks. Where there is none it offers to create one, and then goes on with that. */
export async function withSuite({ explorer }: Services, need: string, act: (suite: SuiteTests) => Promise<void>) {
  const proceed = async () => act(await suiteOf(undefined, explorer.tree));
  if ((await explorer.tree.discover()).length > 0) return proceed();
  notify('info', `${need}, and this workspace has none yet.`, {
    title: 'Create suite',
    apply: () => createSuite().then(proceed),
  });
}
