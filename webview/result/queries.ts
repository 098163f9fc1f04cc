import { defineQuery } from '../protocol/query';
import { traceRefSchema } from '../protocol/routes';
import { findResult } from '../protocol/source';

export const resultQueries = {
  result: defineQuery(traceRefSchema, (source, ref) => findResult(source, ref).result),
};
