import { labelOf } from '../../core/trace/result-key';
import { plural } from '../../core/util/format';
import { resultRoute, type RouteOf } from '../protocol/routes';
import { useQuery } from '../shell/use-query';
import { Badge } from '../ui/controls';
import { StatusIcon } from '../ui/icon';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { EntryList } from './entry-list';
import { TriageBadges } from './triage-bar';

/** The traces behind a cell of the heatmap, or behind a route. */
export function FailuresPage({ run, filter }: RouteOf<'failures'>) {
  const query = useQuery('failures', { run, filter });
  const facts = (
    <>
      {query.value && <span>{plural(query.value.length, 'result')}</span>}
      {Object.entries(filter).map(
        ([field, value]) =>
          value !== undefined && <Badge>{value === null ? `no ${field}` : `${field}: ${value}`}</Badge>,
      )}
    </>
  );
  return (
    <Page title="Failures" facts={facts}>
      <Loaded query={query}>
        {(failures) =>
          failures.length === 0 ? (
            <Empty icon="check-all" title="No failure is left here" />
          ) : (
            <div class="ov ov-whole">
              <EntryList
                label="Failures"
                items={failures}
                routeOf={(failure) => resultRoute(run, failure)}
                title={(failure) => (
                  <>
                    <StatusIcon status={failure.status} />
                    <span class="clip">{labelOf(failure)}</span>
                  </>
                )}
                badges={(failure) => <TriageBadges {...failure} />}
                detail={({ note, reason, question }) => note ?? (reason || question)}
              />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
