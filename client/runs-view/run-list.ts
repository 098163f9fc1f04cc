import { stampOfRun } from '../../core/store/changes';
import type { StoreThread } from '../panel/store-thread';
import type { Project } from '../projects';
import { readRunNodes, restOf, type Node, type RunNode } from './nodes';
import { PAGE } from './reads';

/** One project's runs as the view shows them. A run keeps its node, by which the editor redraws a single row. */
export class RunList {
  ids: string[] = [];
  private readonly rows = new Map<string, { node: RunNode; stamp: string }>();

  constructor(
    readonly project: Project,
    private readonly thread: StoreThread,
  ) {}

  /** Catches up with the store, reading ahead so that the editor is not kept waiting when it asks for the rows. */
  async update(): Promise<{ isRelisted: boolean; changed: RunNode[] }> {
    const ids = this.project.store.runIds();
    const isRelisted = ids.join() !== this.ids.join();
    const shown = ids.filter((id, index) => index < PAGE || this.rows.has(id));
    const changed = await this.read(shown);
    this.ids = ids;
    const kept = new Set(ids);
    for (const id of this.rows.keys()) if (!kept.has(id)) this.rows.delete(id);
    return { isRelisted, changed };
  }

  async nodes(from = 0): Promise<Node[]> {
    const ids = this.ids.slice(from, from + PAGE);
    await this.read(ids.filter((id) => !this.rows.has(id)));
    const list = { id: this.project.root, noun: 'older run', total: this.ids.length };
    return [...ids.flatMap((id) => this.rows.get(id)?.node ?? []), ...restOf(list, from, (next) => this.nodes(next))];
  }

  /** Reads those of these runs that may have changed, and gives those that had. */
  private async read(ids: string[]): Promise<RunNode[]> {
    const stamps = new Map(ids.map((id) => [id, stampOfRun(this.project.store, id)]));
    // A run that is killed changes no file.
    const due = ids.filter((id) => {
      const row = this.rows.get(id);
      return row?.stamp !== stamps.get(id) || row?.node.info?.state === 'running';
    });
    return (await readRunNodes(this.thread, this.project, due)).flatMap((fresh) => {
      const { id, info, fault } = fresh;
      const [row, stamp = ''] = [this.rows.get(id), stamps.get(id)];
      if (row?.stamp === stamp && row.node.info?.state === info?.state) return [];
      const node = Object.assign(row?.node ?? fresh, { info, fault });
      this.rows.set(id, { node, stamp });
      return node;
    });
  }
}
