import type { Command } from 'commander';
import { FORMATS } from '../../core/export/formats';
import { comparisonToMarkdown } from '../../core/export/markdown';
import { CHANGE_KIND_KEYS, compareRuns, type ComparedSide, type Comparison } from '../../core/insight/compare';
import { Store } from '../../core/store/store';
import { findProjectRoot } from '../../core/system/files';
import { EXIT, type ExitCode } from '../command';
import { outputFile } from '../exports';
import { printJson, printNote } from '../output';
import { pickSides, storedRunsOf } from '../pick';
import { printComparison } from '../report/print-comparison';
import { save } from '../report/save';

interface Options {
  baseConfig?: string;
  newConfig?: string;
  markdown?: string;
  html?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[base]', 'the run to compare with: an id, a folder or "latest" (default: the run before the latest)')
    .argument('[new]', 'the run to judge (default: the base, where two matrix entries are named, or else the latest)')
    .option('--base-config <name>', 'take one matrix entry of the base run')
    .option('--new-config <name>', 'take one matrix entry of the new run')
    .option('--html <file>', `write ${FORMATS.html.description}`, outputFile)
    .option('--markdown <file>', `write ${FORMATS.markdown.description}`, outputFile)
    .option('--json', 'print one JSON document');
}

export async function execute(command: Command): Promise<ExitCode> {
  const options = command.opts<Options>();
  const store = new Store(findProjectRoot(process.cwd()));
  const [baseName, newName] = command.args;
  const [base, next] = pickSides(
    store,
    { ...options, base: baseName, next: newName },
    '--base-config and --new-config',
  );
  if (baseName === undefined && base.run !== next.run)
    printNote(`Comparing the latest run with ${base.run.header.id}.`);
  const stored = storedRunsOf(store);
  const comparison = compareRuns(base, next, { stored });
  if (options.markdown) await save(options.markdown, comparisonToMarkdown(base, next, stored));
  if (options.html) {
    const { comparisonToHtml } = await import('../report/html');
    await save(options.html, comparisonToHtml(comparison, [base.run, next.run], store));
  }
  if (options.json) printJson(comparisonJson(comparison));
  else printComparison(comparison);
  return EXIT.passed;
}

function comparisonJson({ base, next, changes, traits, ...findings }: Comparison): object {
  const idsOf = (kind: string) => [
    ...new Set(changes.filter((change) => change.kind === kind).map((change) => change.case)),
  ];
  const sideJson = ({ id, config, summary }: ComparedSide) => ({ run: id, config: config ?? null, summary });
  return {
    base: sideJson(base),
    new: sideJson(next),
    ...Object.fromEntries(CHANGE_KIND_KEYS.map((kind) => [kind, idsOf(kind)])),
    ...findings,
    by_trait: traits,
    changes,
  };
}
