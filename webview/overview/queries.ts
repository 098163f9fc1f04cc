import * as z from 'zod';
import { compareRuns } from '../../core/insight/compare';
import { overviewOf } from '../../core/insight/overview';
import { rowQuerySchema, rowsOf } from '../../core/insight/rows';
import { defineQuery } from '../protocol/query';
import { sideSchema } from '../protocol/routes';

export const overviewQueries = {
  overview: defineQuery(z.object({ run: z.string() }), (source, { run }) => overviewOf(source.run(run), source.runs())),
  rows: defineQuery(rowQuerySchema.extend({ run: z.string() }), (source, query) =>
    rowsOf(source.run(query.run), query),
  ),
  comparison: defineQuery(z.object({ base: sideSchema, next: sideSchema }), (source, { base, next }) =>
    compareRuns({ ...base, run: source.run(base.run) }, { ...next, run: source.run(next.run) }),
  ),
};
