import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Body } from '../store/records';
import { escapeRegExp } from '../util/format';

/** Matches the folder as a path, a file URL or a JSON string, with what is to follow it. */
function mentionsOf(folder: string, then: string): RegExp {
  if (dirname(folder) === folder) return /(?!)/g;
  const spellings = [pathToFileURL(folder).href, JSON.stringify(folder).slice(1, -1), folder];
  return new RegExp(`(?<![\\w.~-])(?:${spellings.map(escapeRegExp).join('|')})${then}`, 'g');
}

/** Stack traces name the user's folders, and runs get shared. The agent's own answer and steps stay as they were. */
export function localPathHider(root: string): (body: Body) => Body {
  const inProject = mentionsOf(root, String.raw`[\\/]+`);
  const whole = String.raw`(?![\w-]|\.\w)`;
  const [project, home] = [mentionsOf(root, whole), mentionsOf(homedir(), whole)];
  const hide = (text: string) => text.replace(inProject, './').replace(project, '.').replace(home, '~');
  return (body) => ({
    ...body,
    trace: body.trace.error === undefined ? body.trace : { ...body.trace, error: hide(body.trace.error) },
    verdicts: body.verdicts.map((each) => (each.status === 'error' ? { ...each, reason: hide(each.reason) } : each)),
    log: body.log && hide(body.log),
  });
}
