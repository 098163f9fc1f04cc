import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Result } from '../../core/store/records';
import type { ResultKey } from '../../core/trace/result-key';
import { byUrgency } from '../../core/trace/urgency';
import { UserError } from '../../core/util/errors';
import type { LensArgument } from '../../server/protocol';
import { resultRoute } from '../../webview/protocol/routes';
import type { Services } from '../services';
import { traceOfMessage } from '../testing/messages';
import { nodeOf, type SuiteTests, type TestNode } from '../testing/suite-tests';
import { caseOf, suiteOf, type Subject } from './subject';

type Kind = 'run' | 'regrade';

/** Opens the result that most needs a look, of those that a node stands for. */
function showLatest({ panel }: Services, node: TestNode): void {
  const { project } = node.suite;
  const latest = node.suite
    .keysOf(node)
    .flatMap((key) => project.history.latest(key.suite, key.case, key.config) ?? []);
  const [past] = latest.sort((a, b) => byUrgency(a.result, b.result));
  if (!past) throw new UserError(`${node.case ?? node.suite.file} has no stored result yet. Run it first.`);
  panel.show(project.root, resultRoute(past.run.header.id, past.result));
}

async function itemOf(suite: SuiteTests, id: string, config?: string | null): Promise<vscode.TestItem> {
  await suite.load();
  const item = config === undefined ? suite.caseItem(id) : suite.resultItem({ case: id, config });
  if (!item) throw new UserError(`${suite.file} no longer has the case ${id}${config ? ` [${config}]` : ''}.`);
  return item;
}

/** The panel shows the case as soon as it starts, and moves on only to a matrix entry that did worse. */
async function runOneCase(services: Services, kind: Kind, suite: SuiteTests, id: string, config?: string | null) {
  const item = await itemOf(suite, id, config);
  const finished: { run: string; result: Result }[] = [];
  let run = '';
  let shown: ResultKey | undefined;
  const show = (id: string, key: ResultKey) => services.panel.show(suite.project.root, resultRoute(id, (shown = key)));
  await services.explorer.run({ kind }, [item], (event) => {
    if (event.type === 'result') finished.push({ run, result: event.result });
    if (event.type !== 'started') return;
    run = event.header.id;
    if (!shown && event.pending[0]) show(run, event.pending[0]);
  });
  const first = finished.find(({ result }) => result.config === shown?.config);
  const [worst] = finished.sort((a, b) => byUrgency(a.result, b.result));
  if (worst && worst.result.status !== first?.result.status) show(worst.run, worst.result);
}

async function runWholeSuite({ explorer, panel }: Services, kind: Kind, suite: SuiteTests): Promise<void> {
  let largest = 0;
  // Re-grading makes a run for each run that holds one of the latest traces.
  await explorer.run({ kind }, [suite.item], (event) => {
    if (event.type !== 'started' || event.pending.length <= largest) return;
    largest = event.pending.length;
    panel.show(suite.project.root, { page: 'overview', run: event.header.id });
  });
}

export async function runSuite(services: Services, subject: Subject): Promise<void> {
  await runWholeSuite(services, 'run', await suiteOf(subject, services.explorer.tree));
}

export async function runCase(services: Services, subject: Subject): Promise<void> {
  const suite = await suiteOf(subject, services.explorer.tree);
  const id = await caseOf(subject, suite);
  if (id === undefined) throw new UserError('Put the cursor inside a case first, or use "Run suite".');
  await runOneCase(services, 'run', suite, id);
}

export async function regrade(services: Services, subject: Subject): Promise<void> {
  const suite = await suiteOf(subject, services.explorer.tree);
  const id = await caseOf(subject, suite);
  await (id === undefined ? runWholeSuite(services, 'regrade', suite) : runOneCase(services, 'regrade', suite, id));
}

/** Runs a stored result's case again, in the same matrix entry. Repeats open the overview, which leads to the last such run. */
export async function runAgain(services: Services, root: string, key: ResultKey, repeats?: number): Promise<void> {
  const suite = services.explorer.tree.suiteAt(vscode.Uri.file(resolve(root, key.suite)));
  if (repeats === undefined) return runOneCase(services, 'run', suite, key.case, key.config);
  await services.explorer.run({ kind: 'run', repeats }, [await itemOf(suite, key.case, key.config)], (event) => {
    if (event.type === 'started') services.panel.show(root, { page: 'overview', run: event.header.id });
  });
}

export async function openResult(services: Services, lens: LensArgument): Promise<void> {
  const suite = await suiteOf(lens, services.explorer.tree);
  const { run, case: id, config = null } = lens;
  if (run === undefined) return suite.load().then(() => showLatest(services, { suite, case: id }));
  const route =
    id === undefined ? { page: 'overview' as const, run } : resultRoute(run, { suite: suite.file, case: id, config });
  services.panel.show(suite.project.root, route);
}

/** From a failure's message, or from an item of the Test Explorer. */
export async function openTrace(services: Services, from: { message: vscode.TestMessage } | vscode.TestItem) {
  if ('message' in from) {
    const trace = traceOfMessage(from.message);
    if (trace) services.panel.show(trace.root, { page: 'result', ...trace.ref });
    return;
  }
  const node = nodeOf(from);
  await node?.suite.load();
  if (node) showLatest(services, node);
}
