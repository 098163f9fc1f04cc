import type * as Yaml from 'yaml';

let library: typeof Yaml | undefined;

/** A suite of everyday YAML never needs it, and reading is synchronous. */
export function yamlLibrary(): typeof Yaml {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (library ??= require('yaml') as typeof Yaml);
}
