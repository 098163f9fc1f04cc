import * as z from 'zod';
import { filterSchema } from '../../core/insight/filter';
import { failureFilterSchema } from '../../core/insight/review/failures';
import { samplingSchema } from '../../core/insight/review/queue';
import { conversationFilterSchema } from '../../core/insight/production/conversations';
import { resultKeySchema } from '../../core/trace/result-key';

/** A stored attempt. With no `attempt`, the one that stands for the result. */
export const traceRefSchema = resultKeySchema.extend({ run: z.string(), attempt: z.number().optional() });
export type TraceRef = z.infer<typeof traceRefSchema>;

/** A run, or one matrix entry of it. */
export const sideSchema = z.object({ run: z.string(), config: z.string().optional() });

/** The panel's pages. A run is always named by its id. */
export const routeSchema = z.discriminatedUnion('page', [
  traceRefSchema.extend({ page: z.literal('result'), step: z.number().optional() }),
  /** With no `base`, the trace is set against the case's last pass. */
  z.object({ page: z.literal('diff'), base: traceRefSchema.optional(), next: traceRefSchema }),
  z.object({ page: z.literal('failures'), run: z.string(), filter: failureFilterSchema }),
  z.object({ page: z.literal('queue'), run: z.string() }),
  z.object({ page: z.literal('review'), ref: traceRefSchema, sampling: samplingSchema, blind: z.boolean() }),
  /** With `judge`, by the verdicts of that model, which judged the reviewed items again. */
  z.object({ page: z.literal('calibration'), judge: z.string().optional() }),
  z.object({ page: z.literal('overview'), run: z.string() }),
  z.object({ page: z.literal('production'), run: z.string() }),
  z.object({ page: z.literal('conversations'), run: z.string(), filter: conversationFilterSchema }),
  z.object({ page: z.literal('results'), run: z.string(), filter: filterSchema, byCase: z.boolean().optional() }),
  z.object({ page: z.literal('comparison'), base: sideSchema, next: sideSchema }),
]);
export type Route = z.infer<typeof routeSchema>;
export type RouteOf<Page extends Route['page']> = Extract<Route, { page: Page }>;

/** Takes the identity alone from anything that has one, such as a result or an attempt. */
export function refOf(run: string, of: Omit<TraceRef, 'run'>): TraceRef {
  return { run, suite: of.suite, case: of.case, config: of.config, attempt: of.attempt };
}

export function resultRoute(run: string, of: Omit<TraceRef, 'run'>): RouteOf<'result'> {
  return { page: 'result', ...refOf(run, of) };
}
