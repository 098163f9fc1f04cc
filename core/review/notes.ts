import { expandKnown, readDotEnv } from '../run/environment';
import type { EngineOptions } from '../run/options';
import { Redactor } from '../run/redactor';
import { findSecrets } from '../run/secrets';
import type { Environment } from '../system/environment';
import { UserError } from '../util/errors';
import { judgingSuite } from './suites';

export type NoteAccess = Pick<EngineOptions, 'env' | 'storedKeys'>;

function secretsOf(root: string, path: string | undefined, env: Environment): string[] {
  try {
    const suite = judgingSuite(root, path);
    const dotEnv = readDotEnv(suite, root);
    const all = { ...dotEnv, ...env };
    const settings = [expandKnown([suite.grading.judge, suite.target?.settings], all), suite.matrix];
    return [...findSecrets(dotEnv), ...findSecrets(all, settings)];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`The note was not saved, as it cannot be checked for secrets. ${error.message}`);
  }
}

/** Notes are committed, so they lose the secrets that a run of the suite at `path` would keep out of storage. */
export function redactNote(note: string, root: string, path: string | undefined, access: NoteAccess): string {
  const { env, storedKeys = {} } = access;
  const secrets = [...findSecrets(env, { keys: Object.values(storedKeys) }), ...secretsOf(root, path, env)];
  return new Redactor(secrets).text(note);
}
