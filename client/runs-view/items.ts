import * as vscode from 'vscode';
import { detailsOf, listedRunOf } from '../../core/insight/listed-run';
import { decidingVerdicts, reasonOf } from '../../core/insight/wording';
import type { Result, RunInfo } from '../../core/store/records';
import { keyOf, labelOf } from '../../core/trace/result-key';
import { plural } from '../../core/util/format';
import { iconOf, worstOf } from '../status';
import { inertLine } from '../text';
import type { Node, RunNode } from './nodes';

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const dotted = (parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');
/** A string, unlike a MarkdownString, is shown as it is. */
const tooltipOf = (lines: (string | false | undefined)[]) =>
  lines.flatMap((line) => (line ? inertLine(line, 400) : [])).join('\n');
const openCommand = (node: Node) => ({ command: 'casetrace.runs.open', title: 'Open', arguments: [node] });

function timeOf(moment: string): string {
  const date = new Date(moment);
  const day = date.toDateString() === new Date().toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const);
  return date.toLocaleString(vscode.env.language, { ...day, hour: 'numeric', minute: '2-digit' });
}

function runIcon({ header, state, summary }: RunInfo): vscode.ThemeIcon {
  if (state === 'running') return new vscode.ThemeIcon('loading~spin');
  if (state !== 'finished') return new vscode.ThemeIcon('debug-pause');
  const status = worstOf(summary);
  return header.kind === 'import' && status === 'ungraded' ? new vscode.ThemeIcon('list-tree') : iconOf(status);
}

/** How a run is named, in the view and in lists to pick from. */
export function describeRun({ id, info }: RunNode) {
  if (!info) return { label: id, description: 'cannot be read', iconPath: iconOf('error') };
  const run = listedRunOf(info);
  return { label: inertLine(run.name, 60), description: inertLine(detailsOf(run, timeOf)), iconPath: runIcon(info) };
}

function runItem(node: RunNode): vscode.TreeItem {
  const { project, id, info, fault } = node;
  const item = { ...describeRun(node), id: `${project.root}/${id}` };
  if (!info) return { ...item, tooltip: tooltipOf([fault]), contextValue: 'deletable' };
  const { header, state } = info;
  const { git } = header;
  const canResume = header.kind === 'run' && state !== 'finished' && state !== 'running';
  return {
    ...item,
    collapsibleState: Collapsed,
    command: openCommand(node),
    contextValue: dotted(['run', state !== 'running' && 'ended deletable', canResume && 'resumable']),
    tooltip: tooltipOf([
      `Run ${id}`,
      item.description,
      header.suites.map(({ file }) => file).join(', '),
      git && dotted([git.branch, git.commit.slice(0, 8), git.dirty && 'with uncommitted changes']),
    ]),
  };
}

function resultItem(node: Node, run: RunNode, result: Result): vscode.TreeItem {
  const { status, shown, question, flaky } = result;
  const imported = run.info?.header.imported;
  const why = shown ? (decidingVerdicts(result)[0]?.reason ?? (!imported && reasonOf(result))) : 'not run';
  const label = inertLine(labelOf(result));
  return {
    id: `${run.project.root}/${run.id}/${keyOf(result)}`,
    label,
    description: inertLine(dotted([flaky && 'flaky', why || question])),
    tooltip: tooltipOf([`${result.suite}: ${labelOf(result)}`, question, why]),
    iconPath: shown ? iconOf(status) : new vscode.ThemeIcon('circle-outline'),
    accessibilityInformation: { label: `${label}, ${shown ? status : 'not run'}` },
    command: openCommand(node),
  };
}

export function itemOf(node: Node): vscode.TreeItem {
  switch (node.kind) {
    case 'project':
      return {
        id: node.project.root,
        label: inertLine(node.project.name),
        tooltip: node.project.root,
        collapsibleState: Expanded,
      };
    case 'run':
      return runItem(node);
    case 'result':
      return resultItem(node, node.run, node.result);
    case 'note':
      return { label: inertLine(node.text, 400), iconPath: iconOf('error'), collapsibleState: None };
    case 'more':
      return { id: node.id, label: plural(node.count, node.noun), collapsibleState: Collapsed };
  }
}
