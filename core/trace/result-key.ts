import * as z from 'zod';

/** A result's identity: the suite's project path, the case's id and the matrix entry's name. */
export const resultKeySchema = z.object({ suite: z.string(), case: z.string(), config: z.string().nullable() });
export type ResultKey = z.infer<typeof resultKeySchema>;

/** The identity alone, from anything that has one. */
export function keyOnly({ suite, case: id, config }: ResultKey): ResultKey {
  return { suite, case: id, config };
}

/** The identity as one string, for maps. */
export function keyOf(result: ResultKey): string {
  return JSON.stringify([result.suite, result.case, result.config]);
}

/** How a result is named to users. */
export function labelOf(result: Pick<ResultKey, 'case' | 'config'>): string {
  return result.config === null ? result.case : `${result.case} [${result.config}]`;
}
