import type * as vscode from 'vscode';
import { keyOf, type ResultKey } from '../../core/trace/result-key';
import { groupBy } from '../../core/util/collections';
import type { Project } from '../projects';
import { nodesOf, type SuiteTests, type TestNode } from './suite-tests';

/** What a request asks of one project. */
export interface Share {
  project: Project;
  suites: SuiteTests[];
  selection: { configs?: string[]; results?: ResultKey[] };
}

const keysOf = (nodes: readonly TestNode[]) => nodes.flatMap((node) => node.suite.keysOf(node));

function shareOf(project: Project, included: TestNode[], excluded: TestNode[], config?: string): Share | undefined {
  const suitesOf = (nodes: TestNode[]) => [...new Set(nodes.map(({ suite }) => suite))];
  // Whole suites go by name, so that one too broken to have any case is still reported.
  if (excluded.length === 0 && included.every((node) => node.case === undefined)) {
    return { project, suites: suitesOf(included), selection: { configs: config === undefined ? [] : [config] } };
  }
  const unwanted = new Set(keysOf(excluded).map(keyOf));
  const results = keysOf(included).filter((key) => !unwanted.has(keyOf(key)) && (config ?? key.config) === key.config);
  const files = new Set(results.map(({ suite }) => suite));
  const suites = suitesOf(included).filter(({ file, item }) => files.has(file) || item.children.size === 0);
  return suites.length > 0 ? { project, suites, selection: { results } } : undefined;
}

/** Splits a request by project. `config` keeps it to one matrix entry. */
export async function sharesOf(
  include: readonly vscode.TestItem[],
  exclude: readonly vscode.TestItem[],
  config: string | undefined,
): Promise<Share[]> {
  const excluded = nodesOf(exclude);
  const hidden = new Set(excluded.filter((node) => node.case === undefined).map(({ suite }) => suite));
  const asked = nodesOf(include).filter(({ suite }) => !hidden.has(suite));
  await Promise.all([...new Set(asked.map(({ suite }) => suite))].map((suite) => suite.load()));
  const included = asked.filter(({ suite }) => config === undefined || suite.matrix.includes(config));
  return [...groupBy(included, ({ suite }) => suite.project)].flatMap(([project, nodes]) => {
    const suites = new Set(nodes.map(({ suite }) => suite));
    return (
      shareOf(
        project,
        nodes,
        excluded.filter(({ suite }) => suites.has(suite)),
        config,
      ) ?? []
    );
  });
}
