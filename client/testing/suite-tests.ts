import * as vscode from 'vscode';
import type { SuiteOutline } from '../../server/protocol';
import { projectPath } from '../../core/system/files';
import type { ResultKey } from '../../core/trace/result-key';
import { formatCount } from '../../core/util/format';
import type { Project } from '../projects';
import { inert, inertLine } from '../text';
import { splitIntoGroups } from './groups';
import { Labels } from './labels';

type OutlinedCase = SuiteOutline['cases'][number];

/** What a test item stands for: a suite, one of its cases, or one matrix entry of a case. */
export interface TestNode {
  suite: SuiteTests;
  case?: string;
  config?: string;
}

/** The editor visits all of a test's siblings whenever its state changes, so a long list is split into groups. */
const MOST_UNGROUPED = 500;

const nodes = new WeakMap<vscode.TestItem, TestNode>();

export function nodeOf(item: vscode.TestItem): TestNode | undefined {
  return nodes.get(item);
}

/** A group of cases is no node itself, and stands for its members. */
export function nodesOf(items: readonly vscode.TestItem[]): TestNode[] {
  return items.flatMap((item) => nodeOf(item) ?? nodesOf([...item.children].map(([, child]) => child)));
}

const knownTags = new Map<string, vscode.TestTag>();

/** The editor compares tags by identity, and sends an item to the window again whenever it is given other ones. */
function tagOf(id: string): vscode.TestTag {
  const tag = knownTags.get(id) ?? new vscode.TestTag(id);
  knownTags.set(id, tag);
  return tag;
}

export function matrixTag(name: string): vscode.TestTag {
  return tagOf(`matrix:${name}`);
}

/** Quoted, because an item's id may not hold every character that a name can. */
const idOf = (name: string) => JSON.stringify(name);

/** One suite's items. Cases are made when the suite is first needed, and a case's matrix entries when it is. */
export class SuiteTests {
  readonly item: vscode.TestItem;
  /** The suite's project path, which is its name in results. */
  readonly file: string;
  /** What the user knows it by. */
  readonly name: string;
  readonly labels = new Labels();
  outline: SuiteOutline | null = null;
  /** The names of its matrix entries. */
  matrix: string[] = [];
  private cases = new Map<string, { item: vscode.TestItem; outlined: OutlinedCase }>();
  private groupCount = 0;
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
    this.name = inert(vscode.workspace.asRelativePath(uri));
    this.item = controller.createTestItem(uri.toString(), this.name, uri);
    this.labels.set(this.item, this.name);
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
    return this.cases.get(id)?.item;
  }

  outlineOf(id: string): OutlinedCase | undefined {
    return this.cases.get(id)?.outlined;
  }

  caseAt(line: number): vscode.TestItem | undefined {
    for (const { item } of this.cases.values()) {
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

  /** The item that would show a result, or its case's while that has not been unfolded. */
  nearestItem({ case: id, config }: ResultKey): vscode.TestItem | undefined {
    const item = this.caseItem(id);
    return (config === null ? undefined : item?.children.get(idOf(config))) ?? item;
  }

  /** The results that a node of this suite stands for. */
  keysOf(node: Omit<TestNode, 'suite'>): ResultKey[] {
    const ids = node.case === undefined ? [...this.cases.keys()] : [node.case];
    const configs = node.config !== undefined ? [node.config] : this.matrix.length > 0 ? this.matrix : [null];
    return ids.flatMap((id) => configs.map((config) => ({ suite: this.file, case: id, config })));
  }

  addEntries(caseItem: vscode.TestItem): void {
    const ownTags = caseItem.tags.slice(this.matrix.length);
    const entries = this.matrix.map((name, index) => {
      const item = caseItem.children.get(idOf(name)) ?? this.controller.createTestItem(idOf(name), name, this.uri);
      this.labels.set(item, inert(name));
      item.range = caseItem.range;
      item.sortText = String(index).padStart(4, '0');
      item.tags = [matrixTag(name), ...ownTags];
      nodes.set(item, { suite: this, case: nodeOf(caseItem)?.case, config: name });
      return item;
    });
    caseItem.children.replace(entries);
  }

  private apply(outline: SuiteOutline | null): void {
    this.outline = outline;
    this.matrix = [...new Set(outline?.matrix.map(({ name }) => name))];
    this.item.tags = this.matrix.map(matrixTag);
    const cases = outline?.cases ?? [];
    const groups = cases.length > MOST_UNGROUPED ? this.groupsOf(cases) : undefined;
    this.cases = new Map();
    if (groups) this.fillGroups(groups);
    else this.fill(this.item, cases);
    this.onLoaded();
  }

  private fill(parent: vscode.TestItem, cases: OutlinedCase[]): void {
    parent.children.replace(cases.map((each) => this.updateCase(parent, each)));
  }

  private groupsOf(cases: OutlinedCase[]): Map<vscode.TestItem, OutlinedCase[]> {
    const groupOf = ({ id }: OutlinedCase) => {
      const parent = this.caseItem(id)?.parent;
      return parent === this.item ? undefined : parent;
    };
    const create = () => this.controller.createTestItem(`group-${this.groupCount++}`, 'Cases', this.uri);
    return splitIntoGroups(cases, groupOf, create);
  }

  private fillGroups(groups: Map<vscode.TestItem, OutlinedCase[]>): void {
    for (const [group, members] of groups) {
      const before = this.cases.size;
      this.labels.set(group, `Cases ${formatCount(before + 1)} to ${formatCount(before + members.length)}`);
      group.sortText = String(before).padStart(9, '0');
      group.tags = this.item.tags;
      this.fill(group, members);
    }
    this.item.children.replace([...groups.keys()]);
  }

  private updateCase(parent: vscode.TestItem, outlined: OutlinedCase): vscode.TestItem {
    const { id, range, question, traits, tags } = outlined;
    const item = parent.children.get(idOf(id)) ?? this.controller.createTestItem(idOf(id), id, this.uri);
    this.cases.set(id, { item, outlined });
    nodes.set(item, { suite: this, case: id });
    item.range = new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character);
    this.labels.set(item, inert(id), question === id ? undefined : inertLine(question, 80));
    item.tags = [...this.item.tags, ...[...new Set([...traits, ...tags])].map(tagOf)];
    item.canResolveChildren = this.matrix.length > 0;
    if (item.children.size > 0) this.addEntries(item);
    return item;
  }
}
