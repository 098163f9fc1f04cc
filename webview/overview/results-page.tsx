import type { RouteOf } from '../protocol/routes';
import { Page } from '../ui/page';
import { ResultList } from './result-list';

/** The results behind a figure. */
export function ResultsPage({ run, filter, byCase }: RouteOf<'results'>) {
  return (
    <Page title="Results">
      <div class="ov ov-whole">
        <ResultList run={run} start={{ filter, byCase: byCase ?? false }} />
      </div>
    </Page>
  );
}
