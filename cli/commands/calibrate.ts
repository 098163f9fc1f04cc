import { InvalidArgumentError, Option, type Command } from 'commander';
import { calibrationOf, labelsOf, type Calibration, type Label } from '../../core/insight/review/calibration';
import { calibrationCaveats } from '../../core/insight/review/wording';
import type { Mark } from '../../core/store/review-records';
import { ReviewStore } from '../../core/store/review-store';
import { findProjectRoot } from '../../core/system/files';
import type { Status } from '../../core/trace/verdict';
import { plural } from '../../core/util/format';
import { EXIT, type ExitCode } from '../command';
import { positiveInteger, share } from '../options';
import { colors, print, printJson, printNote, statusMark } from '../output';
import { printCaveats } from '../report/layout';
import { headlineOf, printCalibration } from '../review/print-calibration';
import { unlessCancelled } from '../run/interrupt';

interface Options {
  labels?: string;
  only?: Mark['source'];
  rejudge?: boolean;
  model?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  samples?: number;
  concurrency?: number;
  cache: boolean;
  minAgreement?: number;
  minKappa?: number;
  json?: boolean;
}

interface Gathered {
  labels: Label[];
  notes: string[];
  /** Some verdicts are missing through a fault, so a gate that holds on the rest proves nothing. */
  incomplete?: boolean;
  /** After judging again: the same items under the judge that was reviewed. */
  before?: Calibration;
}

function oddCount(text: string): number {
  if (!/^[13579]$/.test(text)) throw new InvalidArgumentError('It must be 1, 3, 5, 7 or 9.');
  return Number(text);
}

export function define(command: Command): void {
  const rejudging = (flags: string, description: string) => new Option(flags, description).implies({ rejudge: true });
  const notWithLabels = ['only', 'rejudge', 'model', 'baseUrl', 'apiKeyEnv', 'samples'];
  command
    .addOption(new Option('--labels <csv>', 'read the human and judge columns of this file').conflicts(notWithLabels))
    .addOption(new Option('--only <source>', 'count only these reviews').choices(['sample', 'forced', 'picked']))
    .option('--rejudge', 'judge the reviewed items again, with the judge as it is set up today')
    .addOption(rejudging('--model <name>', 'judge them again with this model'))
    .addOption(rejudging('--base-url <url>', 'at this endpoint'))
    .addOption(rejudging('--api-key-env <name>', 'with the key in this variable'))
    .addOption(rejudging('--samples <n>', 'with this many votes').argParser(oddCount))
    .option('--concurrency <n>', 'questions to the judge in flight', positiveInteger)
    .option('--no-cache', 'ask the judge afresh')
    .option('--min-agreement <share>', 'fail below this agreement, such as 0.9 or 90%', share)
    .option('--min-kappa <value>', "fail below this Cohen's kappa, such as 0.7", share)
    .option('--json', 'print one JSON document');
}

async function fromReviews(options: Options, signal: AbortSignal): Promise<Gathered> {
  const root = findProjectRoot(process.cwd());
  const { entries, damage } = new ReviewStore(root).read();
  const wanted = (labels: Label[]) => labels.filter(({ source }) => (options.only ?? source) === source);
  if (!options.rejudge) return { labels: wanted(labelsOf(entries)), notes: damage, incomplete: damage.length > 0 };

  const { rejudge } = await import('../../core/review/rejudge');
  const { model, baseUrl: base_url, apiKeyEnv: api_key_env, samples, concurrency, cache } = options;
  const { opinions, unavailable } = await rejudge(
    { model, base_url, api_key_env, samples },
    {
      root,
      env: process.env,
      signal,
      concurrency,
      cache,
      onEvent: (event) => event.type === 'notice' && printNote(event.message),
    },
  );
  const labels = wanted(labelsOf(entries, opinions));
  const broken = labels.find(({ judge }) => judge === null);
  const traces = new Set(opinions.map(({ trace }) => trace));
  const notes = [
    unavailable > 0 &&
      `${plural(unavailable, 'item')} could not be judged again: what the judge needs is not on this machine.`,
    broken && `The judge gave no verdict on ${broken.name}: ${broken.reason}`,
  ];
  return {
    labels,
    notes: [...damage, ...notes.filter((note) => typeof note === 'string')],
    incomplete: damage.length > 0 || broken !== undefined,
    before: calibrationOf(wanted(labelsOf(entries.filter(({ trace }) => traces.has(trace))))),
  };
}

function gateOf(name: string, value: number | null, least: number | undefined, incomplete: boolean) {
  if (least === undefined) return [];
  const gate = (status: Status, finding: string) => [{ status, message: `${name} ${finding}.` }];
  if (value === null) return gate('ungraded', `is undefined, so it cannot be held to ${least}`);
  // Rounding must not make a miss read as if it had reached the mark.
  const shown = value < least && Number(value.toFixed(4)) >= least ? value : value.toFixed(4);
  if (value < least) return gate('fail', `is ${shown}, below ${least}`);
  if (incomplete)
    return gate('ungraded', `is ${shown}, but the verdicts that are missing could take it below ${least}`);
  return gate('pass', `is ${shown}, at least ${least}`);
}

function report(options: Options, { labels, notes, incomplete = false, before }: Gathered): ExitCode {
  const calibration = calibrationOf(labels);
  const caveats = [...notes, ...calibrationCaveats(calibration)];
  const gates = [
    ...gateOf('Agreement', calibration.agreement, options.minAgreement, incomplete),
    ...gateOf('Kappa', calibration.kappa, options.minKappa, incomplete),
  ];
  if (options.json) {
    const earlier = before && { n: before.n, agreement: before.agreement, kappa: before.kappa };
    printJson({ ...calibration, before: earlier, gates, caveats });
  } else {
    if (calibration.n > 0) printCalibration(calibration);
    else print('There is no reviewed verdict to measure. "casetrace review" lists what to review.');
    if (before?.n) print(`\n${colors.dim('The judge that was reviewed:')} ${headlineOf(before)}`);
    if (caveats.length + gates.length > 0) print();
    printCaveats(caveats);
    for (const { status, message } of gates) print(`${statusMark(status)} ${message}`);
  }
  if (gates.some(({ status }) => status === 'fail')) return EXIT.failed;
  return incomplete || gates.some(({ status }) => status === 'ungraded') ? EXIT.undecided : EXIT.passed;
}

export async function execute(command: Command): Promise<ExitCode> {
  const options = command.opts<Options>();
  if (options.labels !== undefined) {
    const { readLabels } = await import('../review/labels-csv');
    return report(options, readLabels(options.labels));
  }
  return unlessCancelled(options.json, async (signal) => report(options, await fromReviews(options, signal)));
}
