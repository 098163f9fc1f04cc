import type { Command } from 'commander';
import { alertsOf, type Thresholds } from '../../core/insight/production/alerts';
import { rankConversations } from '../../core/insight/production/conversations';
import { driftOf, usualSuiteRun } from '../../core/insight/production/drift';
import { productionOf } from '../../core/insight/production/production';
import { signalContext } from '../../core/insight/production/signals';
import { attemptsOf } from '../../core/insight/results';
import { caveatsOf } from '../../core/insight/wording';
import { Store } from '../../core/store/store';
import { findProjectRoot } from '../../core/system/files';
import { EXIT, type ExitCode } from '../command';
import { collect, positiveInteger, positiveNumber, share } from '../options';
import { print, printJson, statusMark } from '../output';
import { printDrift, printProduction, printRanking } from '../production/print-production';
import { printCaveats, printHeading } from '../report/layout';

interface Options extends Thresholds {
  against?: string;
  handoffTool?: string[];
  top: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[run]', "an imported run's id or folder (default: the latest import)")
    .option('--against <run>', 'the suite run to measure drift from')
    .option('--handoff-tool <name>', 'a tool that passes the conversation to a person', collect)
    .option('--top <n>', 'how many conversations to list', positiveInteger, 10)
    .option('--max-error-rate <share>', 'alert when more conversations than this broke', share)
    .option('--max-loop-rate <share>', 'alert when more conversations than this looped', share)
    .option('--max-tool-calls <n>', 'alert when one conversation made more tool calls', positiveInteger)
    .option('--max-cost <usd>', 'alert when one conversation cost more', positiveNumber)
    .option('--max-total-cost <usd>', 'alert when all together cost more', positiveNumber)
    .option('--json', 'print one JSON document');
}

function latestImport(store: Store): string {
  for (const { header, folder } of store.infos()) if (header.imported) return folder;
  return 'latest';
}

export function execute(command: Command): ExitCode {
  const options = command.opts<Options>();
  const store = new Store(findProjectRoot(process.cwd()));
  const run = store.read(command.args[0] ?? latestImport(store));
  const context = signalContext(run, options.handoffTool);
  const production = productionOf(run, context);
  const ranked = rankConversations(run, context);
  const alerts = alertsOf(attemptsOf(run.results), options);
  const against = options.against ?? usualSuiteRun(run, store.infos())?.folder;
  const suiteRun = against === undefined ? undefined : store.read(against);
  const drift = suiteRun && { against: suiteRun.header.id, evaluators: driftOf(run, suiteRun) };
  const caveats = caveatsOf(run);

  if (options.json) {
    const worth_a_look = ranked.slice(0, options.top);
    printJson({ run: run.header.id, ...production, drift: drift ?? null, worth_a_look, alerts, caveats });
  } else {
    printCaveats(caveats);
    printProduction(production);
    if (drift) printDrift(drift.against, drift.evaluators);
    printRanking(ranked, options.top);
    if (alerts.length > 0) printHeading('Alerts');
    for (const { status, message } of alerts) print(`  ${statusMark(status)} ${message}`);
  }
  if (alerts.some(({ status }) => status === 'fail')) return EXIT.failed;
  const unsure = alerts.some(({ status }) => status === 'ungraded') || (alerts.length > 0 && caveats.length > 0);
  return unsure ? EXIT.undecided : EXIT.passed;
}
