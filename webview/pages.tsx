import type { ComponentChildren } from 'preact';
import { DiffPage } from './diff/diff-page';
import { ComparisonPage } from './overview/comparison-page';
import { OverviewPage } from './overview/overview-page';
import { ResultsPage } from './overview/results-page';
import type { Route } from './protocol/routes';
import { ResultPage } from './result/result-page';

export function pageFor(route: Route): ComponentChildren {
  switch (route.page) {
    case 'result':
      return <ResultPage route={route} />;
    case 'diff':
      return <DiffPage route={route} />;
    case 'overview':
      return <OverviewPage run={route.run} />;
    case 'results':
      return <ResultsPage {...route} />;
    case 'comparison':
      return <ComparisonPage {...route} />;
  }
}
