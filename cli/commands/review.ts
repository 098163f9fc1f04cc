import { Option, type Command } from 'commander';
import { failureMapOf, failuresOf } from '../../core/insight/review/failures';
import { DEFAULT_SAMPLE, queueOf, type Sampling } from '../../core/insight/review/queue';
import { attemptKey, byAttempt, failureRouteSchema, itemsOf, markOn } from '../../core/insight/review/reviewed';
import { suggestionFor } from '../../core/insight/review/suggest';
import { caveatsOf } from '../../core/insight/wording';
import { findReviewable } from '../../core/review/find';
import { traceDigest, type Reviewable } from '../../core/review/identity';
import { reviewsOfRun } from '../../core/review/match';
import { recordReview } from '../../core/review/record';
import type { Run } from '../../core/store/records';
import { REVIEW_FILE, ReviewStore } from '../../core/store/review-store';
import { Store } from '../../core/store/store';
import { findProjectRoot } from '../../core/system/files';
import { labelOf } from '../../core/trace/result-key';
import { UserError } from '../../core/util/errors';
import { EXIT, type ExitCode } from '../command';
import { collect, positiveInteger, share } from '../options';
import { colors, print, printJson, printNote } from '../output';
import { pickResult } from '../pick';
import { printCaveats } from '../report/layout';
import { changesOf, itemName, type ChangeFlags } from '../review/changes';
import { printAttempt, printFailures, printQueue, type AttemptReport } from '../review/print-review';
import { unlessCancelled } from '../run/interrupt';

interface Options extends ChangeFlags, Sampling {
  case?: string;
  config?: string;
  suite?: string;
  attempt?: number;
  suggest?: boolean;
  shareText?: boolean;
  json?: boolean;
}

const ABOUT_THE_RUN = new Set(['sample', 'seed', 'json']);

export function define(command: Command): void {
  command
    .argument('[run]', "a run's id or folder", 'latest')
    .option('--sample <share>', 'the share of judged attempts in the random sample', share, DEFAULT_SAMPLE)
    .option('--seed <text>', "draws another sample; the default is the run's id")
    .option('--case <id>', 'show or record the review of this case')
    .option('--config <name>', 'in this matrix entry')
    .option('--suite <file>', 'in this suite, where several have the id')
    .option('--attempt <n>', 'this repeat, not the one that stands for the result', positiveInteger)
    .addOption(new Option('--route <where>', 'whose fault the failure is').choices(failureRouteSchema.options))
    .option('--label <name>', 'what kind of failure it is')
    .option('--suggest', 'ask the judge for a label')
    .addOption(new Option('--accept', 'accept the suggested label').conflicts('label'))
    .option(
      '--note <text>',
      `a note on the triage, or else on the verdicts given; it goes in ${REVIEW_FILE}, which is committed`,
    )
    .option('--agree <item>', "agree with the judge on an assertion (a1), an evaluator's verdict, or all", collect)
    .option('--override <item>', 'give the opposite verdict', collect)
    .option('--pass <item>', 'say that it passes, whatever the judge said', collect)
    .option('--fail <item>', 'say that it fails', collect)
    .option('--clear <item>', 'withdraw a verdict, the triage, or all', collect)
    .option('--share-text', `put this production trace's text in ${REVIEW_FILE}`)
    .option('--json', 'print one JSON document');
}

function list(store: Store, run: Run, { sample, seed = run.header.id, json }: Options): void {
  const all = new ReviewStore(store.root).read();
  const reviews = reviewsOfRun(run, all, (attempt) => store.body(run, attempt));
  const queue = queueOf(run, reviews, { sample, seed });
  const failures = failuresOf(run, reviews);
  const map = failureMapOf(failures);
  const caveats = [...caveatsOf(run), ...all.damage];
  if (json) {
    const heatmap = { labels: map.labels, traits: map.traits };
    return printJson({ run: run.header.id, sample, seed, queue, failures, by_route: map.routes, heatmap, caveats });
  }
  print(`Run ${run.header.id}`);
  printCaveats(caveats);
  printQueue(queue);
  printFailures(failures, map);
  if (queue.length + failures.length > 0)
    print(colors.dim('\nOpen one with --case ID. --help lists what can be recorded.'));
}

function reportOf(reviews: ReviewStore, { run, attempt, body }: Reviewable): AttemptReport {
  const results = run.results.flatMap((result) =>
    result.attempts.includes(attempt) ? { ...result, attempts: [attempt] } : [],
  );
  const review = byAttempt(reviewsOfRun({ ...run, results }, reviews.read(), () => body)).get(attemptKey(attempt));
  const items = itemsOf(body.verdicts).map((item) => {
    const { finding, judge } = item;
    const mark = markOn(item, review);
    return {
      item: itemName(item),
      assertion: finding?.text ?? null,
      pattern: finding?.pattern,
      judge,
      human: mark?.human ?? null,
      note: mark?.note,
    };
  });
  return { triage: review?.triage ?? null, suggestion: suggestionFor(attempt, review) ?? null, items };
}

async function reviewOne(store: Store, target: Reviewable, options: Options, signal: AbortSignal): Promise<void> {
  const { root } = store;
  const { run, attempt, body } = target;
  const { sample, seed, shareText } = options;
  const reviews = new ReviewStore(root);
  let asked;
  if (options.suggest) {
    const { suggestLabel } = await import('../../core/review/suggest-label');
    asked = await suggestLabel(target, { root, env: process.env, signal });
  }
  const { triage, marks } = changesOf(options, body.verdicts, (asked ?? reportOf(reviews, target).suggestion)?.label);
  const isChange = triage !== undefined || marks.length > 0 || shareText === true;
  const change = { triage, marks, sampling: { sample, seed }, share: shareText };
  if (isChange) recordReview(reviews, target, change, { env: process.env });

  const report = reportOf(reviews, target);
  if (asked && asked.label !== report.triage?.label) report.suggestion = asked;
  const { suite, case: id, config, status } = attempt;
  if (options.json)
    printJson({ run: run.header.id, suite, case: id, config, attempt: attempt.attempt, status, ...report });
  else printAttempt(labelOf(attempt), report);
  for (const sentence of reviews.read().damage) printNote(sentence);
  if (isChange && !options.json) printNote(`Saved in ${REVIEW_FILE}. Commit it, with .gitattributes.`);
  if (options.note && run.header.imported && !reviews.read().shared.has(traceDigest(attempt, body))) {
    printNote(
      `The trace's text stays on this machine, but your note is in ${REVIEW_FILE}. Keep personal details out of it.`,
    );
  }
}

export async function execute(command: Command): Promise<ExitCode> {
  const options = command.opts<Options>();
  const store = new Store(findProjectRoot(process.cwd()));
  const run = store.read(command.args[0] ?? 'latest');
  if (options.case === undefined) {
    const stray = command.options.find(
      (option) => option.attributeName() in options && !ABOUT_THE_RUN.has(option.name()),
    );
    if (stray) throw new UserError(`${stray.long} is about one result. Name it with --case.`);
    list(store, run, options);
    return EXIT.passed;
  }
  return unlessCancelled(options.json, async (signal) => {
    const result = pickResult(run, options, { case: '--case', config: '--config', suite: '--suite' });
    await reviewOne(store, findReviewable(store, run, result, options.attempt), options, signal);
    return EXIT.passed;
  });
}
