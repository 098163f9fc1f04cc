import * as vscode from 'vscode';
import type { SuiteOutline } from '../../server/protocol';
import { projectPath } from '../../core/system/files';
import type { ResultKey } from '../../core/trace/result-key';
import { groupBy } from '../../core/util/collections';
import { formatCount } from '../../core/util/format';
import type { Project } from '../projects';
import { inert, inertLine } from '../text';

type OutlinedCase = SuiteOutline['cases'][number];

/** What a test item stands for: a suite, one of its cases, or one matrix entry of a case. */
export interface TestNode {
  suite: SuiteTests;
  case?: string;
  config?: string;
}

/** The editor visits all of a test's siblings whenever its state changes, so a long list is split into groups. */
const MOST_UNGROUPED = 500;
const GROUP_SIZE = 100;

const nodes = new WeakMap<vscode.TestItem, TestNode>();

export function nodeOf(item: vscode.TestItem): TestNode | undefined {
  return nodes.get(item);
}

/** A group of cases is no node itself, and stands for its members. */
export function nodesOf(items: readonly vscode.TestItem[]): TestNode[] {
  return items.flatMap((item) => nodeOf(item) ?? nodesOf([...item.children].map(([, child]) => child)));
}

export function matrixTag(name: string): vscode.TestTag {
  return new vscode.TestTag(`matrix:${name}`);
}

/** Quoted, because an item's id may not hold every character that a name can. */
const idOf = (name: string) => JSON.stringify(name);

/** A screen reader would say an item's description instead of its label, so the label holds all and none has one. */
const labelOf = ({ id, question }: OutlinedCase) =>
  inert(id) + (question === '' || question === id ? '' : ` · ${inertLine(question, 80)}`);

/** One suite's items. Cases are made when the suite is first needed, and a case's matrix entries when it is. */
export class SuiteTests {
  readonly item: vscode.TestItem;
  /** The suite's project path, which is its name in results. */
  readonly file: string;
  matrix: string[] = [];
  private cases = new Map<string, vscode.TestItem>();
  private loading?: Promise<void>;
  private outdated = false;

  constructor(
    readonly uri: vscode.Uri,
    readonly project: Project,
    private readonly controller: vscode.TestController,
    private readonly fetchOutline: () => Promise<SuiteOutline | null>,
    private readonly onLoaded: () => void,
  ) {
    this.file = projectPath(project.root, uri.fsPath);
    this.item = controller.createTestItem(uri.toString(), inert(vscode.workspace.asRelativePath(uri)), uri);
    this.item.canResolveChildren = true;
    nodes.set(this.item, { suite: this });
  }

  get isLoaded(): boolean {
    return this.loading !== undefined;
  }

  /** Brings the cases up to date. Loads queue, so that an older outline can never replace a newer one. */
  load(): Promise<void> {
    if (this.loading && !this.outdated) return this.loading;
    this.outdated = false;
    const read = async () => {
      try {
        this.apply(await this.fetchOutline());
      } catch (error) {
        this.outdated = true;
        throw error;
      }
    };
    return (this.loading = this.loading?.then(read, read) ?? read());
  }

  markOutdated(): void {
    this.outdated = true;
  }

  caseItem(id: string): vscode.TestItem | undefined {
    return this.cases.get(id);
  }

  caseAt(line: number): vscode.TestItem | undefined {
    for (const item of this.cases.values()) {
      if (item.range && item.range.start.line <= line && line <= item.range.end.line) return item;
    }
    return undefined;
  }

  /** The item that shows a result, unless its case or its matrix entry has gone. */
  resultItem({ case: id, config }: Pick<ResultKey, 'case' | 'config'>): vscode.TestItem | undefined {
    const item = this.caseItem(id);
    if (config === null) return this.matrix.length === 0 ? item : undefined;
    if (item?.children.size === 0) this.addEntries(item);
    return item?.children.get(idOf(config));
  }

  /** The results that a node of this suite stands for. */
  keysOf(node: Omit<TestNode, 'suite'>): ResultKey[] {
    const ids = node.case === undefined ? [...this.cases.keys()] : [node.case];
    const configs = node.config !== undefined ? [node.config] : this.matrix.length > 0 ? this.matrix : [null];
    return ids.flatMap((id) => configs.map((config) => ({ suite: this.file, case: id, config })));
  }

  addEntries(caseItem: vscode.TestItem): void {
    const labels = caseItem.tags.slice(this.matrix.length);
    const entries = this.matrix.map((name, index) => {
      const item =
        caseItem.children.get(idOf(name)) ?? this.controller.createTestItem(idOf(name), inert(name), this.uri);
      item.range = caseItem.range;
      item.sortText = String(index).padStart(4, '0');
      item.tags = [matrixTag(name), ...labels];
      nodes.set(item, { suite: this, case: nodeOf(caseItem)?.case, config: name });
      return item;
    });
    caseItem.children.replace(entries);
  }

  private apply(outline: SuiteOutline | null): void {
    this.matrix = [...new Set(outline?.matrix)];
    this.item.tags = this.matrix.map(matrixTag);
    // A duplicate id is an error that the editor already shows. Its first use stands for it.
    const cases = new Map(outline?.cases.toReversed().map((each) => [each.id, each]));
    const ordered = outline?.cases.filter((each) => cases.get(each.id) === each) ?? [];
    this.cases = new Map();
    if (ordered.length > MOST_UNGROUPED) this.fillGroups(ordered);
    else this.fill(this.item, ordered);
    this.onLoaded();
  }

  private fill(parent: vscode.TestItem, cases: OutlinedCase[]): void {
    parent.children.replace(cases.map((each) => this.updateCase(parent, each)));
  }

  private fillGroups(cases: OutlinedCase[]): void {
    const chunks = groupBy(cases.entries(), ([index]) => Math.floor(index / GROUP_SIZE));
    const groups = [...chunks].map(([number, members]) => {
      const id = `group-${number}`;
      const group = this.item.children.get(id) ?? this.controller.createTestItem(id, id, this.uri);
      group.label = `Cases ${formatCount(number * GROUP_SIZE + 1)} to ${formatCount(number * GROUP_SIZE + members.length)}`;
      group.sortText = String(number).padStart(6, '0');
      group.tags = this.item.tags;
      this.fill(
        group,
        members.map(([, each]) => each),
      );
      return group;
    });
    this.item.children.replace(groups);
  }

  private updateCase(parent: vscode.TestItem, outlined: OutlinedCase): vscode.TestItem {
    const { id, range, traits, tags } = outlined;
    const item = parent.children.get(idOf(id)) ?? this.controller.createTestItem(idOf(id), id, this.uri);
    this.cases.set(id, item);
    nodes.set(item, { suite: this, case: id });
    item.range = new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character);
    item.label = labelOf(outlined);
    item.tags = [...this.item.tags, ...[...new Set([...traits, ...tags])].map((name) => new vscode.TestTag(name))];
    item.canResolveChildren = this.matrix.length > 0;
    if (item.children.size > 0) this.addEntries(item);
    return item;
  }
}
