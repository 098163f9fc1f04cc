import type * as vscode from 'vscode';
import { LENS_COMMANDS, type LensArgument } from '../server/protocol';
import { doctor } from './commands/doctor';
import { openAsTrace } from './commands/open-as-trace';
import { openResult, openTrace, regrade, runAgain, runCase, runSuite } from './commands/run';
import type { Subject } from './commands/subject';
import { gradeImport } from './draft/grade-import';
import { makeCase } from './draft/make-case';
import { registerDrafting } from './draft/register';
import { guarded, registerCommands } from './faults';
import { SavedJudge } from './judge/saved';
import { setUpJudge } from './judge/set-up';
import { createLanguageClient } from './language-client';
import { keepLensesFresh } from './lenses';
import { registerLiveVerdicts } from './live-verdicts';
import { log } from './log';
import { registerOnboarding } from './onboarding/onboarding';
import { registerPanel } from './panel/panel';
import { Projects } from './projects';
import { carryOutReview, registerReviewCommands } from './review/reviewing';
import { Runner } from './runner/runner';
import { regradeBase } from './runs-view/actions';
import { registerRunsView } from './runs-view/view';
import type { Services } from './services';
import { TestExplorer } from './testing/explorer';

export function activate(context: vscode.ExtensionContext): void {
  const client = createLanguageClient();
  const projects = new Projects(context.globalStorageUri.fsPath);
  const judge = new SavedJudge(context);
  const runner = new Runner(projects, judge);
  // Requests wait for the server by themselves, and the client reports one that fails to start.
  client.start().catch((error: Error) => log.error(error));
  const explorer = new TestExplorer(projects, runner, client);
  const liveVerdicts = registerLiveVerdicts(client, explorer.badges);
  const panel = registerPanel(context, {
    review: (store, intent) => carryOutReview(services, store, intent),
    sendRequest: (type, params) => client.sendRequest(type.method, params),
    runCase: (root, key, repeats) => guarded(() => runAgain(services, root, key, repeats)),
    makeCase: (root, ref, column) => makeCase(services, root, ref, column),
    gradeImport: (root, run) => gradeImport(services, root, run),
    regradeBase: (root, base, next) => regradeBase(services, root, base, next),
    setUpJudge: () => guarded(() => setUpJudge(services)),
  });
  const services: Services = { projects, runner, explorer, panel, judge };

  context.subscriptions.push(
    ...[runner, explorer, projects, liveVerdicts, client],
    projects.onDidChangeRuns((changed) => changed.forEach(({ root }) => panel.refresh(root))),
    keepLensesFresh(client),
    registerRunsView(services),
    registerReviewCommands(services),
    registerOnboarding(context),
    registerDrafting(services),
    registerCommands({
      [LENS_COMMANDS.runSuite]: (subject: Subject) => runSuite(services, subject),
      [LENS_COMMANDS.runCase]: (subject: Subject) => runCase(services, subject),
      [LENS_COMMANDS.regrade]: (subject: Subject) => regrade(services, subject),
      [LENS_COMMANDS.openResult]: (lens: LensArgument) => openResult(services, lens),
      'casetrace.openTrace': (from: vscode.TestItem) => openTrace(services, from),
      'casetrace.openAsTrace': (clicked: unknown, selected: unknown) => openAsTrace(services, clicked, selected),
      'casetrace.doctor': (subject: Subject) => doctor(services, subject),
      'casetrace.setUpJudge': () => setUpJudge(services),
      'casetrace.cancel': () => runner.cancelAll(),
      'casetrace.showLog': () => log.show(),
    }),
  );
}
