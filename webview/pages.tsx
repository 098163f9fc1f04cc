import type { ComponentChildren } from 'preact';
import { ComparisonPage } from './overview/comparison-page';
import { OverviewPage } from './overview/overview-page';
import { ResultsPage } from './overview/results-page';
import type { Route } from './protocol/routes';

export function pageFor(route: Route): ComponentChildren {
  switch (route.page) {
    case 'overview':
      return <OverviewPage run={route.run} />;
    case 'results':
      return <ResultsPage {...route} />;
    case 'comparison':
      return <ComparisonPage {...route} />;
    default:
      throw new Error(`This build has no ${route.page} page.`);
  }
}
