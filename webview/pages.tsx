import type { ComponentChildren } from 'preact';
import { DiffPage } from './diff/diff-page';
import { ComparisonPage } from './overview/comparison-page';
import { OverviewPage } from './overview/overview-page';
import { ResultsPage } from './overview/results-page';
import { ConversationsPage } from './production/conversation-list';
import { ProductionPage } from './production/production-page';
import type { Route } from './protocol/routes';
import { ResultPage } from './result/result-page';
import { CalibrationPage } from './review/calibration-page';
import { FailuresPage } from './review/failures-page';
import { QueuePage } from './review/queue-page';
import { ReviewPage } from './review/review-page';

export function pageFor(route: Route): ComponentChildren {
  switch (route.page) {
    case 'result':
      return <ResultPage route={route} />;
    case 'diff':
      return <DiffPage route={route} />;
    case 'failures':
      return <FailuresPage {...route} />;
    case 'queue':
      return <QueuePage run={route.run} />;
    case 'review':
      return <ReviewPage route={route} />;
    case 'calibration':
      return <CalibrationPage judge={route.judge} />;
    case 'overview':
      return <OverviewPage run={route.run} />;
    case 'production':
      return <ProductionPage run={route.run} />;
    case 'conversations':
      return <ConversationsPage {...route} />;
    case 'results':
      return <ResultsPage {...route} />;
    case 'comparison':
      return <ComparisonPage {...route} />;
  }
}
