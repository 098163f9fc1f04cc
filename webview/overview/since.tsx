import type { RunPoint } from '../../core/insight/trend';
import { whenRan } from '../../core/trace/run-time';
import { host } from '../shell/connection';
import { useQuery } from '../shell/use-query';
import { Icon } from '../ui/icon';
import { formatMoment } from '../ui/time';
import { Drill } from './drill';

/** What changed since the previous run. It is asked for apart, so that the overview does not wait for a second run. */
export function Since({ run, previous }: { run: string; previous: RunPoint }) {
  const { value, error } = useQuery('changesSince', { base: previous.id, next: run });
  const since = `Since the run of ${formatMoment(whenRan(previous))}`;
  const changes = value ?? (error === undefined ? '…' : 'unknown');
  const line = (
    <span>
      {since}: <strong>{changes}</strong>
    </span>
  );
  // A report holds no other run to open.
  if (!host.takesIntents) return <p class="ov-callout">{line}</p>;
  return (
    <Drill
      to={{ page: 'comparison', base: { run: previous.id }, next: { run } }}
      class="ov-callout"
      label={`${since}: ${changes}`}
    >
      <Icon name="diff" />
      {line}
      <Icon name="chevron-right" />
    </Drill>
  );
}
