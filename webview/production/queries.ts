import * as z from 'zod';
import { conversationFilterSchema, conversationPage } from '../../core/insight/production/conversations';
import { productionPageOf } from '../../core/insight/production/page';
import { defineQuery } from '../protocol/query';

export const productionQueries = {
  production: defineQuery(z.object({ run: z.string() }), (source, { run }) =>
    productionPageOf(source.run(run), source.runs(), (id) => source.run(id)),
  ),
  conversations: defineQuery(
    z.object({ run: z.string(), filter: conversationFilterSchema, page: z.int().min(0) }),
    (source, { run, filter, page }) => conversationPage(source.run(run), filter, page),
  ),
};
