import { useRef, useState } from 'preact/hooks';
import { ROWS_PER_PAGE, type RowPage, type View } from '../../core/insight/rows';
import { useQuery } from '../shell/use-query';

const pageOf = (index: number) => Math.floor(index / ROWS_PER_PAGE);

/** Fetches the one or two pages of a list that are in view. */
export function useRows(run: string, view: View) {
  const [inView, setInView] = useState([0]);
  // Even and odd pages each have a query, so that a page stays loaded while its neighbour scrolls in.
  const paramsOf = (parity: number) => {
    const page = inView.find((each) => each % 2 === parity);
    return page === undefined ? undefined : { run, ...view, page };
  };
  const queries = [useQuery('rows', paramsOf(0)), useQuery('rows', paramsOf(1))];
  const loaded = queries.flatMap(({ value }) => value ?? []);

  // A jump or a new filter leaves no page loaded for a moment, and the list must not collapse meanwhile.
  const shown = useRef<RowPage[]>([]);
  if (loaded.length > 0) shown.current = loaded;
  return {
    query: { value: shown.current[0], error: queries.find(({ error }) => error !== undefined)?.error },
    rowAt: (index: number) => shown.current.find(({ page }) => page === pageOf(index))?.rows[index % ROWS_PER_PAGE],
    onRange: (first: number, end: number) => setInView([pageOf(first), pageOf(Math.max(first, end - 1))]),
  };
}
