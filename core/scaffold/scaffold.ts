import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { TargetSettings } from '../suite/schema/target';
import { messageOf, UserError } from '../util/errors';
import { STARTER_CASES } from './starters/cases';
import { DEFAULT_PORT, STARTERS, type StarterKind } from './starters/starters';

export const DEFAULT_FOLDER = 'evals';
export const DEFAULT_NAME = 'starter';

export interface ScaffoldOptions {
  folder: string;
  name: string;
  /** The agent to write beside the suite, if any. */
  starter?: StarterKind;
  port?: number;
  /** The YAML of `cases` in place of the starter's, and the target that goes with it where there is no starter. */
  content?: { yaml: string; target?: TargetSettings };
}

export interface Scaffolded {
  suite: string;
  agent?: string;
}

const NO_TARGET = `# Name your agent to run these cases:
# target:
#   command: [node, agent.mjs]
`;

const NO_JUDGE = `# Name a model to judge English assertions. Until then they stay ungraded.
# judge:
#   model: gpt-5.4-mini
`;

function planFiles({ folder, name, starter, port = DEFAULT_PORT, content }: ScaffoldOptions) {
  const agent = starter && STARTERS[starter].agent(name, port);
  const target = agent?.target ?? content?.target;
  const parts = [stringify({ name }), target ? stringify({ target }) : NO_TARGET, NO_JUDGE];
  return [
    { path: join(folder, `${name}.cases.yaml`), text: [...parts, content?.yaml ?? STARTER_CASES].join('\n') },
    ...(agent ? [{ path: join(folder, agent.file), text: agent.source }] : []),
  ] as const;
}

function exists(path: string): boolean {
  try {
    // A link to nowhere takes the name too.
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

/** Why the files cannot be made under this name, if they cannot. */
export function objectionTo(options: ScaffoldOptions): string | undefined {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u.test(options.name)) {
    return 'A name is made of letters, digits, "-", "_" and ".", and starts with a letter or a digit.';
  }
  const taken = planFiles(options).find(({ path }) => exists(path));
  return taken && `${taken.path} already exists. Choose another name.`;
}

/** Writes a suite and its starter agent: both or neither, and never over a file. */
export function scaffold(options: ScaffoldOptions): Scaffolded {
  const objection = objectionTo(options);
  if (objection) throw new UserError(objection);
  const files = planFiles(options);
  const written: string[] = [];
  try {
    mkdirSync(options.folder, { recursive: true });
    for (const { path, text } of files) {
      writeFileSync(path, text, { flag: 'wx' });
      written.push(path);
    }
  } catch (error) {
    for (const path of written) rmSync(path);
    throw new UserError(`Cannot write to ${options.folder}: ${messageOf(error)}. Choose another folder.`);
  }
  return { suite: files[0].path, agent: files[1]?.path };
}
