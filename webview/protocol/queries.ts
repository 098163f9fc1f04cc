import { messageOf, UserError } from '../../core/util/errors';
import { diffQueries } from '../diff/queries';
import { overviewQueries } from '../overview/queries';
import { productionQueries } from '../production/queries';
import { resultQueries } from '../result/queries';
import { reviewQueries } from '../review/queries';
import type { HostMessage, PageMessage } from './messages';
import type { Query } from './query';
import type { DataSource } from './source';

/** Everything that a page can ask. Each feature keeps its queries in its own folder, free of the DOM. */
const QUERIES = { ...resultQueries, ...diffQueries, ...reviewQueries, ...overviewQueries, ...productionQueries };

export type QueryName = keyof typeof QUERIES;
export type ParamsOf<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]['answer']>[1];
export type AnswerOf<Name extends QueryName> = ReturnType<(typeof QUERIES)[Name]['answer']>;

const byName = new Map<string, Query<unknown, unknown>>(Object.entries(QUERIES));

/** The one way that both hosts answer. Whatever goes wrong reaches the page as a failure, never as silence. */
export function answerQuery(
  source: DataSource,
  { id, name, params }: Extract<PageMessage, { type: 'query' }>,
): HostMessage {
  try {
    const query = byName.get(name);
    const parsed = query?.params.safeParse(params);
    if (!query || !parsed?.success) throw new UserError(`The page sent a "${name}" query that is not valid.`);
    return { type: 'answer', id, value: query.answer(source, parsed.data) };
  } catch (error) {
    return { type: 'failure', id, message: messageOf(error) };
  }
}
