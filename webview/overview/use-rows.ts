import { useState } from 'preact/hooks';
import { ROWS_PER_PAGE, type View } from '../../core/insight/rows';
import { useQuery } from '../shell/use-query';

/** Fetches the one or two pages of a list that are in view. */
export function useRows(run: string, view: View) {
  const [[first, end], setRange] = useState([0, 1]);
  const inView = [first, Math.max(first, end - 1)].map((index) => Math.floor(index / ROWS_PER_PAGE));
  // Even and odd pages each have a query, so that a page stays loaded while its neighbour scrolls in.
  const paramsOf = (parity: number) => {
    const page = inView.find((each) => each % 2 === parity);
    return page === undefined ? undefined : { run, ...view, page };
  };
  const queries = [useQuery('rows', paramsOf(0), { keep: true }), useQuery('rows', paramsOf(1), { keep: true })];
  const pages = queries.flatMap(({ value }) => value ?? []);

  // A long jump leaves no page loaded for a moment, and the list must keep its length meanwhile.
  const [last] = useState<{ page?: (typeof pages)[number] }>({});
  last.page = pages[0] ?? last.page;
  return {
    query: { value: last.page, error: queries.find(({ error }) => error !== undefined)?.error },
    rowAt: (index: number) =>
      pages.find(({ page }) => page === Math.floor(index / ROWS_PER_PAGE))?.rows[index % ROWS_PER_PAGE],
    onRange: (from: number, to: number) => setRange([from, to]),
  };
}
