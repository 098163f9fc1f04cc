import type * as z from 'zod';
import type { DataSource } from './source';

export interface Query<Params, Answer> {
  params: z.ZodType<Params>;
  /** The answer crosses to the page as JSON, so it holds no Map, Set, NaN or undefined list item. */
  answer(source: DataSource, params: Params): Answer;
}

export function defineQuery<Params, Answer>(
  params: z.ZodType<Params>,
  answer: (source: DataSource, params: Params) => Answer,
): Query<Params, Answer> {
  return { params, answer };
}
