import type { Result, RunInfo } from '../../core/store/records';
import { byUrgency } from '../../core/trace/urgency';
import { UserError } from '../../core/util/errors';
import type { Project } from '../projects';

/** A list longer than this goes on under a last node, as the editor draws every child of a node at once. */
const PAGE = 200;
/** A run this small is read whole, to be named after its case if it has only one. */
const SMALL_RUN = 12;

/** A run that cannot be read has a `fault` and no `info`, so that it can still be seen and deleted. */
export interface RunNode {
  kind: 'run';
  project: Project;
  id: string;
  info?: RunInfo;
  onlyCase?: string;
  fault?: string;
}

export type Node =
  | { kind: 'project'; project: Project }
  | RunNode
  | { kind: 'result'; run: RunNode; result: Result }
  | { kind: 'note'; text: string }
  | { kind: 'more'; id: string; count: number; noun: string; rest(): Node[] };

export function runNode(project: Project, id: string): RunNode {
  const { store } = project;
  try {
    const folder = store.folderOf(id);
    const info = store.info(folder);
    const named = info.summary.total <= SMALL_RUN && !info.header.imported;
    const cases = [...new Set(named ? store.read(folder).results.map((result) => result.case) : [])];
    return { kind: 'run', project, id, info, onlyCase: cases.length === 1 ? cases[0] : undefined };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { kind: 'run', project, id, fault: error.message };
  }
}

function paged<Item>(id: string, noun: string, items: Item[], nodeOf: (item: Item) => Node): Node[] {
  const count = items.length - PAGE;
  const rest = () => paged(`${id}+`, noun, items.slice(PAGE), nodeOf);
  return [
    ...items.slice(0, PAGE).map(nodeOf),
    ...(count > 0 ? [{ kind: 'more' as const, id, count, noun, rest }] : []),
  ];
}

function runsOf(project: Project): Node[] {
  return paged(`${project.root}+`, 'older run', project.store.runIds(), (id) => runNode(project, id));
}

function resultsOf(run: RunNode): Node[] {
  const { store, root } = run.project;
  try {
    const { results, damage } = store.read(store.folderOf(run.id));
    const nodeOf = (result: Result): Node => ({ kind: 'result', run, result });
    return [
      ...damage.slice(0, PAGE).map((text): Node => ({ kind: 'note', text })),
      ...paged(`${root}/${run.id}+`, 'more result', results.sort(byUrgency), nodeOf),
    ];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ kind: 'note', text: error.message }];
  }
}

/** Projects get a level of their own only where several have runs. */
export function topNodes(projects: readonly Project[]): Node[] {
  const withRuns = projects.filter(({ store }) => store.runIds().length > 0);
  return withRuns.length > 1 ? withRuns.map((project) => ({ kind: 'project', project })) : withRuns.flatMap(runsOf);
}

export function childrenOf(node: Node): Node[] {
  if (node.kind === 'project') return runsOf(node.project);
  if (node.kind === 'run') return resultsOf(node);
  return node.kind === 'more' ? node.rest() : [];
}
