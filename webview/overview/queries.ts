import * as z from 'zod';
import { compareRuns, summariseChanges } from '../../core/insight/compare';
import { glanceOf, overviewOf } from '../../core/insight/overview';
import { rowQuerySchema, rowsOf } from '../../core/insight/rows';
import { defineQuery } from '../protocol/query';
import { sideSchema } from '../protocol/routes';

export const overviewQueries = {
  /** Needs none of the run's results, so the page has something to show while a large run is read. */
  glance: defineQuery(z.object({ run: z.string() }), (source, { run }) => {
    for (const info of source.runs()) if (info.header.id === run) return glanceOf(info);
    return null;
  }),
  overview: defineQuery(z.object({ run: z.string() }), (source, { run }) => overviewOf(source.run(run), source.runs())),
  rows: defineQuery(rowQuerySchema.extend({ run: z.string() }), (source, query) =>
    rowsOf(source.run(query.run), query),
  ),
  changesSince: defineQuery(z.object({ base: z.string(), next: z.string() }), (source, { base, next }) =>
    summariseChanges(source.run(base), source.run(next)),
  ),
  comparison: defineQuery(z.object({ base: sideSchema, next: sideSchema }), (source, { base, next }) =>
    compareRuns({ ...base, run: source.run(base.run) }, { ...next, run: source.run(next.run) }, { stored: source }),
  ),
};
