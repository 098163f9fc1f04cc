import { useMemo, useRef, useState } from 'preact/hooks';
import { ROWS_PER_PAGE } from '../../core/insight/rows';
import type { AnswerOf, ParamsOf } from '../protocol/queries';
import { useQuery } from '../shell/use-query';

const pageOf = (index: number) => Math.floor(index / ROWS_PER_PAGE);

/** Fetches the one or two pages of a list that are in view. */
export function useRows<Name extends 'rows' | 'conversations'>(name: Name, params: Omit<ParamsOf<Name>, 'page'>) {
  const [inView, setInView] = useState([0]);
  // Even and odd pages each have a query, so that a page stays loaded while its neighbour scrolls in.
  const paramsOf = (parity: number) => {
    const page = inView.find((each) => each % 2 === parity);
    return page === undefined ? undefined : ({ ...params, page } as ParamsOf<Name>);
  };
  const queries = [useQuery(name, paramsOf(0)), useQuery(name, paramsOf(1))];
  const loaded = queries.map(({ value }) => value).filter((value) => value !== undefined);

  // A jump or a new filter leaves no page loaded for a moment, and the list must not collapse meanwhile.
  const shown = useRef<AnswerOf<Name>[]>([]);
  if (loaded.length > 0) shown.current = loaded;
  const total = shown.current[0]?.total ?? 0;
  return {
    indices: useMemo(() => Array.from({ length: total }, (_, index) => index), [total]),
    query: { value: shown.current[0], error: queries.find(({ error }) => error !== undefined)?.error },
    rowAt: (index: number): AnswerOf<Name>['rows'][number] | undefined =>
      shown.current.find(({ page }) => page === pageOf(index))?.rows[index % ROWS_PER_PAGE],
    onRange: (first: number, end: number) => setInView([pageOf(first), pageOf(Math.max(first, end - 1))]),
  };
}
