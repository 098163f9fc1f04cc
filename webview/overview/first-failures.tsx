import type { Overview } from '../../core/insight/overview';
import { labelOf } from '../../core/trace/result-key';
import { formatCount } from '../../core/util/format';
import { resultRoute } from '../protocol/routes';
import { StatusIcon } from '../ui/icon';
import { Section } from '../ui/page';
import { Drill } from './drill';
import { ListRow } from './list-row';
import { Measures } from './result-list';

/** The list of results is at the foot of the page, and a failure should not have to be scrolled to. */
export function FirstFailures({ overview: { run, failures, moreFailures } }: { overview: Overview }) {
  if (failures.length === 0) return null;
  const more = `${formatCount(moreFailures)} more`;
  const rest = moreFailures > 0 && (
    <Drill to={{}} class="link" label={`${more}, in the list of results`}>
      {more}
    </Drill>
  );
  return (
    <Section title="What went wrong" actions={rest}>
      {failures.map((cell) => (
        <Drill to={resultRoute(run.id, cell.key)} class="ov-cell" label={`Open ${labelOf(cell.key)}`}>
          <ListRow detail={cell.reason}>
            <StatusIcon status={cell.status} />
            <span class="clip">{labelOf(cell.key)}</span>
            <Measures cell={cell} />
          </ListRow>
          {cell.answer && (
            <div class="ov-detail" title={cell.answer}>
              <span class="clip">Answered: {cell.answer}</span>
            </div>
          )}
        </Drill>
      ))}
    </Section>
  );
}
