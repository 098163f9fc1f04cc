import type { Result } from '../../core/store/records';
import { UserError } from '../../core/util/errors';
import type { StoreThread } from '../panel/store-thread';
import type { Project } from '../projects';
import { PAGE, type RunReading } from './reads';

export interface RunNode extends RunReading {
  kind: 'run';
  project: Project;
}

export type Node =
  | { kind: 'project'; project: Project }
  | RunNode
  | { kind: 'result'; run: RunNode; result: Result }
  | { kind: 'note'; text: string }
  | { kind: 'more'; id: string; count: number; noun: string; rest(): Promise<Node[]> };

export async function readRunNodes(thread: StoreThread, project: Project, ids: string[]): Promise<RunNode[]> {
  const readings = ids.length === 0 ? [] : await thread.storeAt(project.root).call('readings', ids);
  return readings.map((reading) => ({ kind: 'run', project, ...reading }));
}

/** The node that holds what is left of a list after the page that starts at `from`, if anything is. */
export function restOf(
  { id, noun, total }: { id: string; noun: string; total: number },
  from: number,
  pageAt: (from: number) => Promise<Node[]>,
): Node[] {
  const next = from + PAGE;
  return total > next
    ? [{ kind: 'more', id: `${id}+${next}`, count: total - next, noun, rest: () => pageAt(next) }]
    : [];
}

export async function resultNodes(thread: StoreThread, run: RunNode, from = 0): Promise<Node[]> {
  const { root } = run.project;
  try {
    const { results, damage, total } = await thread.storeAt(root).call('resultsPage', run.id, from);
    const list = { id: `${root}/${run.id}`, noun: 'more result', total };
    return [
      ...damage.map((text): Node => ({ kind: 'note', text })),
      ...results.map((result): Node => ({ kind: 'result', run, result })),
      ...restOf(list, from, (next) => resultNodes(thread, run, next)),
    ];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ kind: 'note', text: error.message }];
  }
}
