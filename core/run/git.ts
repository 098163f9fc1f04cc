import { execFile } from 'node:child_process';
import type { RunHeader } from '../store/records';
import { findUp } from '../system/files';

/** The commit that the project is at. Undefined outside a repository, before its first commit, or without git. */
export function gitState(root: string): Promise<RunHeader['git']> {
  if (!findUp(root, '.git')) return Promise.resolve(undefined);
  const args = ['--no-optional-locks', 'status', '--porcelain=v2', '--branch', '--untracked-files=no'];
  return new Promise((resolve) => {
    execFile('git', args, { cwd: root, timeout: 5000, maxBuffer: 64 << 20, windowsHide: true }, (error, stdout) => {
      const commit = /^# branch\.oid ([0-9a-f]+)$/m.exec(stdout)?.[1];
      const branch = /^# branch\.head ([^(].*)$/m.exec(stdout)?.[1];
      resolve(error || !commit ? undefined : { commit, branch, dirty: /^[^#\n]/m.test(stdout) });
    });
  });
}
