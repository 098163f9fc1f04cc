import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { FILES } from '../../core/store/layout';
import { UserError } from '../../core/util/errors';
import { plural } from '../../core/util/format';
import { resultRoute } from '../../webview/protocol/routes';
import { suiteOf } from '../commands/subject';
import { answered, notify } from '../faults';
import type { Project } from '../projects';
import type { Job } from '../runner/protocol';
import type { Services } from '../services';
import { inertLine } from '../text';
import { describeRun } from './items';
import { readRunNodes, type Node, type RunNode } from './nodes';

const RUNS_TO_PICK_FROM = 200;
const RUNS_TO_KEEP = 20;

export function open({ panel }: Services, node: Node): void {
  if (node.kind === 'run') panel.show(node.project.root, { page: 'overview', run: node.id });
  if (node.kind === 'result') panel.show(node.run.project.root, resultRoute(node.run.id, node.result));
}

export async function pickProject({ projects }: Services): Promise<Project> {
  const withRuns = projects.all().filter(({ store }) => store.runIds().length > 0);
  const [first] = withRuns;
  if (!first) throw new UserError('There are no runs yet. Run a suite first.');
  if (withRuns.length === 1) return first;
  const choices = withRuns.map((project) => ({ label: inertLine(project.name), description: project.root, project }));
  return (await answered(vscode.window.showQuickPick(choices, { title: 'Which project?' }))).project;
}

export async function openLatest(services: Services): Promise<void> {
  const project = await pickProject(services);
  services.panel.show(project.root, { page: 'overview', run: project.store.header('latest').id });
}

export async function pickRun(
  { panel }: Services,
  project: Project,
  title: string,
  except?: RunNode,
): Promise<RunNode> {
  const ids = project.store.runIds().filter((id) => id !== except?.id);
  const runs = await readRunNodes(panel.thread, project, ids.slice(0, RUNS_TO_PICK_FROM));
  const choices = runs.map((run) => ({ ...describeRun(run), detail: run.id, run }));
  return (
    await answered(vscode.window.showQuickPick(choices, { title, matchOnDescription: true, matchOnDetail: true }))
  ).run;
}

/** The one whose agent ran first is always the base. */
export async function compare(services: Services, selected: RunNode[]): Promise<void> {
  if (selected.length > 2) throw new UserError('Select two runs to compare.');
  const project = selected[0]?.project ?? (await pickProject(services));
  if (selected.length < 2 && project.store.runIds().length < 2) {
    throw new UserError('A comparison needs two runs. Run the suite again first.');
  }
  const one = selected[0] ?? (await pickRun(services, project, 'Compare which run?'));
  const other = selected[1] ?? (await pickRun(services, project, 'Compare it with which run?', one));
  if (one.project !== other.project) throw new UserError('Select two runs of the same project.');
  const [base, next] = one.id > other.id ? [other, one] : [one, other];
  services.panel.show(one.project.root, { page: 'comparison', base: { run: base.id }, next: { run: next.id } });
}

async function performAndShow({ runner, panel }: Services, { project }: RunNode, job: Job, title: string) {
  await runner.perform(project, job, {
    title,
    onEvent(event) {
      if (event.type === 'started') panel.show(project.root, { page: 'overview', run: event.header.id });
    },
  });
}

export async function resume(services: Services, run: RunNode): Promise<void> {
  await performAndShow(services, run, { kind: 'resume', run: run.id }, `Resuming ${describeRun(run).label}`);
}

/** Imported traces have no suite of their own, so they are graded by what one suite demands of every case. */
export async function regradeRun(services: Services, run: RunNode): Promise<void> {
  const files = run.info?.header.imported ? [(await suiteOf(undefined, services.explorer.tree)).uri.fsPath] : undefined;
  await performAndShow(
    services,
    run,
    { kind: 'regradeRun', run: run.id, files },
    `Re-grading ${describeRun(run).label}`,
  );
}

/** Grades the base's traces by today's suites, so that cases whose checks were edited can be compared too. */
export async function regradeBase({ projects, runner, panel }: Services, root: string, base: string, next: string) {
  const job = { kind: 'regradeRun', run: base } as const;
  const [run] = (await runner.perform(projects.at(root), job, { title: 'Re-grading the base' })).runs;
  if (run !== undefined) panel.show(root, { page: 'comparison', base: { run }, next: { run: next } });
}

async function confirmAndDelete({ projects }: Services, question: string, runs: Pick<RunNode, 'project' | 'id'>[]) {
  const detail = 'The stored traces and verdicts cannot be brought back.';
  await answered(vscode.window.showWarningMessage(question, { modal: true, detail }, 'Delete'));
  try {
    for (const { project, id } of runs) project.store.delete(id);
  } finally {
    projects.refresh([...new Set(runs.map(({ project }) => project))]);
  }
}

export async function deleteRuns(services: Services, first: RunNode, others: RunNode[]): Promise<void> {
  const runs = [first, ...others];
  await confirmAndDelete(
    services,
    `Delete ${runs.length === 1 ? `run ${first.id}` : plural(runs.length, 'run')}?`,
    runs,
  );
}

export async function prune(services: Services): Promise<void> {
  const project = await pickProject(services);
  const keep = await answered(
    vscode.window.showInputBox({
      title: 'Prune old runs',
      prompt: `${inertLine(project.name)} has ${plural(project.store.runIds().length, 'run')}. Keep how many of the newest?`,
      value: String(RUNS_TO_KEEP),
      validateInput: (typed) => (/^\s*\d+\s*$/.test(typed) ? undefined : 'Type a whole number.'),
    }),
  );
  const runs = project.store.prunable(Number(keep)).map((id) => ({ project, id }));
  if (runs.length === 0) return notify('info', 'There is no older run to delete.');
  await confirmAndDelete(services, `Delete ${plural(runs.length, 'older run')}?`, runs);
}

/** Copies in a run from elsewhere, given as its folder or as the run.json inside it. */
export async function openFolder({ projects, panel }: Services, given: unknown): Promise<void> {
  const options = { title: 'Open run folder', canSelectFiles: false, canSelectFolders: true };
  const [uri] = given instanceof vscode.Uri ? [given] : await answered(vscode.window.showOpenDialog(options));
  if (!uri) return;
  const project = projects.home(uri);
  const run = project.store.adopt(uri.path.endsWith(`/${FILES.header}`) ? dirname(uri.fsPath) : uri.fsPath);
  projects.refresh([project]);
  panel.show(project.root, { page: 'overview', run });
}
