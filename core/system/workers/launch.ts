import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Environment } from '../environment';
import { bundlePath, findUp, isInside, ROOT_MARKERS } from '../files';
import { forUserProgram, type Place } from '../process-tree';
import attemptScope from './attempt_scope.py';
import pythonWorker from './function_worker.py';

export interface UserFunction extends Place {
  /** `javascript` covers TypeScript. */
  language: 'javascript' | 'python';
  /** An absolute path. */
  file: string;
  /** The project's root. */
  root: string;
  /** The function's name. For JavaScript, `default` is the default export. */
  name: string;
  /** The Python or Node to run it with, in place of the one that would be found. */
  interpreter?: string;
}

const WINDOWS = process.platform === 'win32';
/** The worker's source travels in a variable: a batch file, as pyenv uses on Windows, cannot pass on several lines. */
const PYTHON_START = "import os; exec(os.environ.pop('CASETRACE_WORKER'))";

/** The nearest virtual environment within the project, else the active one, else the Python on the PATH. */
function findPython({ file, env }: UserFunction, root: string): string {
  const environments: (string | undefined)[] = [];
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    environments.push(join(folder, '.venv'), join(folder, 'venv'));
    if (folder === root || folder === dirname(folder)) break;
  }
  const pythons = [...environments, env.VIRTUAL_ENV].flatMap((folder) =>
    folder ? resolve(folder, WINDOWS ? 'Scripts/python.exe' : 'bin/python') : [],
  );
  return pythons.find(existsSync) ?? (WINDOWS ? 'python' : 'python3');
}

/** The command line and the environment of a worker for this function. */
export function launchOf(userFunction: UserFunction): { argv: string[]; env: Environment } {
  const { language, file, name, interpreter } = userFunction;
  const env = forUserProgram(userFunction.env);
  if (language === 'python') {
    // A new project has no marker yet, and the file may belong to another.
    const unmarked = isInside(userFunction.root, file) ? userFunction.root : dirname(file);
    const root = findUp(dirname(file), ...ROOT_MARKERS) ?? unmarked;
    return {
      argv: [interpreter ?? findPython(userFunction, root), '-u', '-c', PYTHON_START, file, name, root],
      env: { ...env, CASETRACE_WORKER: pythonWorker, CASETRACE_SCOPE: attemptScope },
    };
  }
  return {
    argv: [interpreter ?? process.execPath, bundlePath('function-worker.mjs'), file, name],
    env: process.versions.electron && !interpreter ? { ...env, ELECTRON_RUN_AS_NODE: '1' } : env,
  };
}
