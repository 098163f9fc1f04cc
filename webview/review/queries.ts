import * as z from 'zod';
import { calibrationOf, entriesOf, labelsOf } from '../../core/insight/review/calibration';
import { failureFilterSchema, failuresOf, filterFailures } from '../../core/insight/review/failures';
import { queueOf, samplingSchema } from '../../core/insight/review/queue';
import { reviewSummaryOf } from '../../core/insight/review/summary';
import { groupBy } from '../../core/util/collections';
import { defineQuery } from '../protocol/query';
import { traceRefSchema } from '../protocol/routes';
import { findBody, type DataSource } from '../protocol/source';
import { digestOf } from '../result/data/digest';
import { sheetOf, triageOf } from './sheet';

const aboutRun = z.object({ run: z.string() });
const LISTED_DISAGREEMENTS = 500;

function calibrationFor(source: DataSource, judge: string | undefined) {
  const { entries, damage } = source.projectReviews();
  const byJudge = groupBy(entriesOf(entries, 'second_opinion'), ({ judge_model }) => judge_model);
  const labels = labelsOf(entries, judge === undefined ? undefined : (byJudge.get(judge) ?? []));
  const { disagreements, ...figures } = calibrationOf(labels);
  const stored = new Set<string | undefined>(
    disagreements.length > 0 ? Array.from(source.runs(), ({ header }) => header.id) : [],
  );
  return {
    calibration: {
      ...figures,
      disagreements: disagreements
        .slice(0, LISTED_DISAGREEMENTS)
        .map((label) => ({ ...label, run: stored.has(label.run) ? label.run : undefined })),
    },
    disagreementCount: disagreements.length,
    reviewed: labelsOf(entries).length,
    covered: labels.length,
    otherJudges: [...byJudge.keys()],
    damage: damage.slice(0, 3),
  };
}

export const reviewQueries = {
  reviewSummary: defineQuery(aboutRun, (source, { run }) => reviewSummaryOf(source.run(run), source.reviews(run))),
  failures: defineQuery(aboutRun.extend({ filter: failureFilterSchema }), (source, { run, filter }) =>
    filterFailures(failuresOf(source.run(run), source.reviews(run)), filter),
  ),
  triage: defineQuery(traceRefSchema, triageOf),
  queue: defineQuery(aboutRun.extend({ sampling: samplingSchema }), (source, { run, sampling }) =>
    queueOf(source.run(run), source.reviews(run), sampling),
  ),
  sheet: defineQuery(z.object({ ref: traceRefSchema, sampling: samplingSchema, blind: z.boolean() }), sheetOf),
  /** The trace without its verdicts, so that no step is marked or opened by what the judge said. */
  bareDigest: defineQuery(traceRefSchema, (source, ref) =>
    digestOf({ ...findBody(source, ref), verdicts: [], exchanges: [] }),
  ),
  calibration: defineQuery(z.object({ judge: z.string().optional() }), (source, { judge }) =>
    calibrationFor(source, judge),
  ),
};
