import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import type { Suite } from '../suite/suite';
import { readText } from '../system/files';
import { UserError } from '../util/errors';
import { isObject } from '../util/json';
import type { Environment } from './secrets';

/** The variables of the `.env` files beside a suite's casetrace.yaml and beside the suite, which wins. */
export function readDotEnv(suite: Suite, root: string): Environment {
  const files = [suite.configFile ?? suite.file, suite.file].map((file) => resolve(root, dirname(file), '.env'));
  // A folder named .env is a Python virtual environment.
  const present = [...new Set(files)].filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  return Object.assign({}, ...present.map((file) => parseEnv(readText(file)))) as Environment;
}

/** Replaces `${env:NAME}` in every text of `settings`. A variable's value is never expanded in its turn. */
export function expandEnv<Settings>(settings: Settings, env: Environment, where: string): Settings {
  if (Array.isArray(settings)) return settings.map((item: unknown) => expandEnv(item, env, where)) as Settings;
  if (isObject(settings)) {
    const entries = Object.entries(settings).map(([key, item]) => [key, expandEnv(item, env, where)]);
    return Object.fromEntries(entries) as Settings;
  }
  if (typeof settings !== 'string') return settings;
  return settings.replace(/\$\{env:([^}]*)\}/g, (_reference, name: string) => {
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (value !== undefined) return value;
    throw new UserError(
      `${where} uses \${env:${name}}, which is not set. Set it, or put it in a .env beside the file.`,
    );
  }) as Settings;
}
