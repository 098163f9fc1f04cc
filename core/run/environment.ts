import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import type { Suite } from '../suite/suite';
import type { Environment } from '../system/environment';
import { isInside, readText } from '../system/files';
import { UserError } from '../util/errors';
import { isObject } from '../util/json';

/** The variables of the `.env` files at the project's root, beside a suite's casetrace.yaml, and beside the suite. The last wins. */
export function readDotEnv(suite: Suite, root: string): Environment {
  const folders = [suite.configFile ?? suite.file, suite.file].map((file) => resolve(root, dirname(file)));
  // A suite from elsewhere does not get this project's keys.
  const isOurs = isInside(root, resolve(root, suite.file));
  const files = (isOurs ? [root, ...folders] : folders).map((folder) => resolve(folder, '.env'));
  // A folder named .env is a Python virtual environment.
  const present = [...new Set(files)].filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  return Object.assign({}, ...present.map((file) => parseEnv(readText(file)))) as Environment;
}

/** A variable's value is never expanded in its turn. */
function expand<Settings>(settings: Settings, env: Environment, unset: (name: string) => string): Settings {
  if (Array.isArray(settings)) return settings.map((item: unknown) => expand(item, env, unset)) as Settings;
  if (isObject(settings)) {
    const entries = Object.entries(settings).map(([key, item]) => [key, expand(item, env, unset)]);
    return Object.fromEntries(entries) as Settings;
  }
  if (typeof settings !== 'string') return settings;
  const valueOf = (name: string) => (Object.hasOwn(env, name) ? env[name] : undefined) ?? unset(name);
  return settings.replace(/\$\{env:([^}]*)\}/g, (_reference, name: string) => valueOf(name)) as Settings;
}

/** Replaces `${env:NAME}` in every text of `settings`. */
export function expandEnv<Settings>(settings: Settings, env: Environment, where: string): Settings {
  return expand(settings, env, (name) => {
    throw new UserError(
      `${where} uses \${env:${name}}, which is not set. Set it, or put it in a .env beside the file or at the project's root.`,
    );
  });
}

/** For settings that will not be used: a variable that is not set counts as empty. */
export function expandKnown<Settings>(settings: Settings, env: Environment): Settings {
  return expand(settings, env, () => '');
}
