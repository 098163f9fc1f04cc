import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadSuite, type Overlay } from '../suite/load';
import type { Suite } from '../suite/suite';
import { isInside } from '../system/files';
import { UserError } from '../util/errors';

const STAND_IN = { file: 'reviews.cases.yaml', text: '- id: review\n  inputs: { query: review }\n' };

/**
 * The suite whose judge is to be asked, as it is today. Where it is gone, or its path leads out of the project,
 * a stand-in with the defaults of the project's casetrace.yaml.
 */
export function judgingSuite(root: string, path: string | undefined, overlay: Overlay = {}): Suite {
  const named = resolve(root, path ?? '');
  const exists = isInside(root, named) && /\.ya?ml$/.test(named) && existsSync(named);
  const file = exists ? named : join(root, STAND_IN.file);
  const { suite, diagnostics } = loadSuite(file, {
    root,
    overlay: exists ? overlay : { ...overlay, [file]: STAND_IN.text },
  });
  if (suite) return suite;
  const fault = diagnostics.find(({ severity }) => severity === 'error');
  throw new UserError(`The suite cannot be read. ${fault?.file}:${fault?.line}: ${fault?.message}`);
}
