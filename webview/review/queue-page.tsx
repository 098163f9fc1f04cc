import { DEFAULT_SAMPLE, QUEUE_REASONS, type QueueEntry } from '../../core/insight/review/queue';
import { labelOf } from '../../core/trace/result-key';
import { formatCount, formatPercent, plural } from '../../core/util/format';
import { refOf } from '../protocol/routes';
import { go, useRemembered } from '../shell/navigation';
import { useQuery } from '../shell/use-query';
import { Badge, Button, Select } from '../ui/controls';
import { Icon, StatusIcon } from '../ui/icon';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { BlindSwitch } from './blind-switch';
import { EntryList } from './entry-list';

const SHARES = [DEFAULT_SAMPLE, 0.1, 0.25, 0.5, 1].map((value) => ({ value, label: `Sample ${formatPercent(value)}` }));

/** Why an entry was forced tells of the judge's verdict, so a blind reviewer learns it afterwards. */
function EntryTitle({ entry, blind }: { entry: QueueEntry; blind: boolean }) {
  const { done, status, reasons, overrides, attempt } = entry;
  const hidden = blind && !done;
  const why = hidden
    ? [reasons.includes('sample') ? QUEUE_REASONS.sample : 'forced']
    : reasons.map((reason) => QUEUE_REASONS[reason]);
  return (
    <>
      {hidden ? <Icon name="circle-large" tone="neutral" label="Not reviewed" /> : <StatusIcon status={status} />}
      <span class="clip">{labelOf(entry)}</span>
      {attempt > 1 && <Badge>attempt {attempt}</Badge>}
      <span class="rv-why clip muted" title={why.join(', ')}>
        {why.join(', ')}
      </span>
      {done && <Badge tone="info">{overrides > 0 ? plural(overrides, 'override') : 'reviewed'}</Badge>}
    </>
  );
}

export function QueuePage({ run }: { run: string }) {
  const [blind, setBlind] = useRemembered('blind', true);
  const [sample, setSample] = useRemembered('sample', DEFAULT_SAMPLE);
  const sampling = { sample };
  const query = useQuery('queue', { run, sampling }, { keep: true });
  const queue = query.value;
  const sampled = queue?.filter(({ reasons }) => reasons.includes('sample')).length ?? 0;
  const facts = queue && (
    <>
      <span>
        {formatCount(queue.filter(({ done }) => done).length)} of {formatCount(queue.length)} reviewed
      </span>
      <span>
        {formatCount(sampled)} at random, {formatCount(queue.length - sampled)} forced
      </span>
      <div class="actions">
        <Select label="Size of the random sample" options={SHARES} value={sample} onChange={setSample} />
      </div>
    </>
  );
  const actions = (
    <>
      <BlindSwitch blind={blind} onChange={setBlind} />
      <Button icon="law" label="Open the calibration" onClick={() => go({ page: 'calibration' })} />
    </>
  );
  return (
    <Page title="Review queue" facts={facts} actions={actions}>
      <Loaded query={query}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty icon="checklist" title="Nothing to review">
              No judge graded this run, and it has no errors or negative feedback.
            </Empty>
          ) : (
            <div class="ov ov-whole">
              <EntryList
                label="Review queue"
                items={entries}
                start={Math.max(
                  0,
                  entries.findIndex(({ done }) => !done),
                )}
                routeOf={(entry) => ({ page: 'review', ref: refOf(run, entry), sampling, blind })}
                title={(entry) => <EntryTitle entry={entry} blind={blind} />}
                detail={({ question }) => question}
              />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
