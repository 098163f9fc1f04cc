import { refOf, type RouteOf } from '../protocol/routes';
import { useQuery } from '../shell/use-query';
import { Page } from '../ui/page';
import { Empty, Loaded, Loading } from '../ui/states';
import type { Heading } from './data/heading';
import { ResultFrame } from './header';
import { Inspector } from './inspector';
import { Summary } from './summary';

function NotStored({ heading }: { heading: Heading }) {
  if (heading.run.state === 'running') return <Loading text="Running…" />;
  return (
    <Empty icon="circle-slash" title="Nothing is stored for this attempt">
      {heading.damage.join(' ') || 'The run ended before it got here.'}
    </Empty>
  );
}

export function ResultPage({ route }: { route: RouteOf<'result'> }) {
  const query = useQuery('heading', refOf(route.run, route));
  const heading = query.value;
  const ref = heading?.attempt && refOf(route.run, heading.attempt);
  const digest = useQuery('digest', ref, { live: false });
  if (!heading) {
    return (
      <Page title={route.case}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  }
  return (
    <ResultFrame heading={heading}>
      {ref ? (
        <Loaded query={digest}>
          {(value) => (
            <Inspector key={ref.attempt} of={ref} heading={heading} digest={value} step={route.step}>
              <Summary />
            </Inspector>
          )}
        </Loaded>
      ) : (
        <NotStored heading={heading} />
      )}
    </ResultFrame>
  );
}
