import type { Overview } from '../../core/insight/overview';
import { labelOf } from '../../core/trace/result-key';
import { formatCount } from '../../core/util/format';
import { resultRoute } from '../protocol/routes';
import { StatusIcon } from '../ui/icon';
import { Section } from '../ui/page';
import { Drill } from './drill';
import { ListRow } from './list-row';

/** The list of results is at the foot of the page, and a failure should not have to be scrolled to. */
export function FirstFailures({ overview: { run, failures, scorecard } }: { overview: Overview }) {
  if (failures.length === 0) return null;
  const count = scorecard.summary.fail + scorecard.summary.error;
  const more = `${formatCount(count - failures.length)} more`;
  const rest = count > failures.length && (
    <Drill to={{}} class="link" label={`${more}, in the list of results`}>
      {more}
    </Drill>
  );
  return (
    <Section title="What went wrong" actions={rest}>
      {failures.map(({ key, status, reason }) => (
        <Drill to={resultRoute(run.id, key)} class="ov-cell" label={`Open ${labelOf(key)}`}>
          <ListRow detail={reason}>
            <StatusIcon status={status} />
            <span class="clip">{labelOf(key)}</span>
          </ListRow>
        </Drill>
      ))}
    </Section>
  );
}
