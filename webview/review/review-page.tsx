import { QUEUE_REASONS } from '../../core/insight/review/queue';
import { labelOf } from '../../core/trace/result-key';
import { formatCount } from '../../core/util/format';
import { refOf, resultRoute, type RouteOf, type TraceRef } from '../protocol/routes';
import { Inspector } from '../result/inspector';
import { QuestionAndAnswer } from '../result/question-and-answer';
import { AgentError } from '../result/summary';
import { intend } from '../shell/connection';
import { go, useRemembered } from '../shell/navigation';
import { useKeys } from '../shell/use-keys';
import { useQuery } from '../shell/use-query';
import { Badge, Link } from '../ui/controls';
import { PreviousNext } from '../ui/previous-next';
import { StatusIcon } from '../ui/icon';
import { Page } from '../ui/page';
import { ShortcutsButton } from '../ui/shortcuts';
import { Loaded } from '../ui/states';
import { BlindSwitch } from './blind-switch';
import { MarkList, type Save } from './mark-list';
import type { Sheet } from './sheet';
import { REVIEW_SHORTCUTS } from './shortcuts';
import { TriageBar } from './triage-bar';

function QueueStanding({ reasons, queue }: Sheet) {
  if (!queue) return null;
  return (
    <p class="section rv-line muted">
      In the queue for
      {reasons.map((reason) => (
        <Badge>{QUEUE_REASONS[reason]}</Badge>
      ))}
      {queue.done === queue.count && <Link to={{ page: 'calibration' }}>Queue done: see the calibration</Link>}
    </p>
  );
}

function Desk({ of, sheet, save }: { of: TraceRef; sheet: Sheet; save: Save }) {
  return (
    <div class="rv-desk">
      <AgentError />
      <QuestionAndAnswer />
      {sheet.items.length > 0 && <MarkList items={sheet.items} save={save} />}
      {sheet.hidden ? (
        <p class="section rv-aside">The judge's verdicts appear once you have chosen yours.</p>
      ) : (
        <>
          <TriageBar of={of} alone />
          <QueueStanding {...sheet} />
        </>
      )}
    </div>
  );
}

/** One attempt, laid out to be judged by a person. */
export function ReviewPage({ route }: { route: RouteOf<'review'> }) {
  const { sampling } = route;
  const [blind, setBlind] = useRemembered('blind', route.blind);
  const [peeked, setPeeked] = useRemembered('peeked', !route.blind);
  const asked = useQuery('heading', route.ref);
  const heading = asked.value;
  const ref = heading?.attempt ? refOf(route.ref.run, heading.attempt) : route.ref;
  const digest = useQuery('bareDigest', route.ref, { live: false });
  const query = useQuery('sheet', { ref: route.ref, sampling, blind }, { keep: true });
  const { queue, status, hidden = true } = query.value ?? {};
  if (!hidden && !peeked) setPeeked(true);

  const moveTo = (other: TraceRef | undefined) => other && go({ ...route, ref: other, blind }, { replace: true });
  useKeys({ n: () => moveTo(queue?.next), p: () => moveTo(queue?.previous) });
  const save: Save = (marks) => intend({ kind: 'review', ref, marks, sampling, blind: !peeked });

  const facts = (
    <>
      {queue && (
        <span>
          Entry {formatCount(queue.place)} of {formatCount(queue.count)}, {formatCount(queue.done)} reviewed
        </span>
      )}
      {!hidden && <Link to={resultRoute(ref.run, ref)}>All verdicts</Link>}
      {queue && (
        <div class="actions">
          <PreviousNext noun="entry" among={queue} moveTo={moveTo} />
        </div>
      )}
    </>
  );
  const actions = (
    <>
      <BlindSwitch blind={blind} onChange={setBlind} />
      <ShortcutsButton keys={REVIEW_SHORTCUTS} />
    </>
  );
  const name = heading?.title ?? labelOf(ref);
  const parts = heading && digest.value && query.value && { heading, digest: digest.value, sheet: query.value };
  return (
    <Page
      bare
      title={`Review: ${name}`}
      icon={status && <StatusIcon status={status} />}
      facts={facts}
      actions={actions}
    >
      <Loaded query={{ value: parts, error: asked.error ?? digest.error ?? query.error }}>
        {({ sheet, ...attempt }) => (
          <Inspector of={ref} {...attempt}>
            <Desk of={ref} sheet={sheet} save={save} />
          </Inspector>
        )}
      </Loaded>
    </Page>
  );
}
