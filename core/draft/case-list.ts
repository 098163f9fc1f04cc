import { stringify } from 'yaml';
import { ValueReader } from '../suite/read/values';
import { rootOf } from '../suite/schema/suite';
import { parseYaml } from '../suite/yaml/parse';
import { UserError } from '../util/errors';
import { isObject, type JsonObject } from '../util/json';

export function writeCaseList(cases: readonly JsonObject[]): string {
  return stringify(cases, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** The cases of a draft that the user has read and perhaps edited, with text taken as typed, as in a suite. */
export function readCaseList(text: string, name: string): JsonObject[] {
  const { root, problems } = parseYaml(text);
  const { shape } = rootOf('suite', true);
  const reader = new ValueReader(text, shape);
  const cases = root?.kind === 'list' ? reader.read(root, shape) : undefined;
  const [fault] = [...problems, ...reader.problems];
  if (fault) throw new UserError(`${name}:${text.slice(0, fault.start).split('\n').length}: ${fault.message}`);
  if (Array.isArray(cases) && cases.length > 0 && cases.every(isObject)) return cases;
  throw new UserError(`${name} must hold a list of cases.`);
}
