import { useErrorBoundary } from 'preact/hooks';
import { messageOf } from '../../core/util/errors';
import { pageFor } from '../pages';
import type { Route } from '../protocol/routes';
import { Page } from '../ui/page';
import { Failure, Loading } from '../ui/states';
import { useRoute } from './navigation';

function Guarded({ route }: { route: Route }) {
  const [error] = useErrorBoundary() as [unknown, unknown];
  if (!error) return pageFor(route);
  return (
    <Page title="Casetrace">
      <Failure message={messageOf(error)} />
    </Page>
  );
}

export function App() {
  const route = useRoute();
  return route ? <Guarded key={JSON.stringify(route)} route={route} /> : <Loading />;
}
