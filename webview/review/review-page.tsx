import { useState } from 'preact/hooks';
import { QUEUE_REASONS } from '../../core/insight/review/queue';
import type { MarkChange } from '../../core/insight/review/reviewed';
import { labelOf } from '../../core/trace/result-key';
import { formatCount, oneLine } from '../../core/util/format';
import { refOf, resultRoute, type RouteOf, type TraceRef } from '../protocol/routes';
import type { Digest } from '../result/data/digest';
import type { Heading } from '../result/data/heading';
import { InspectionContext, useNewInspection } from '../result/inspection';
import { Shortcuts } from '../result/shortcuts';
import { Breakdown, QuestionAndAnswer } from '../result/summary';
import { Trajectory } from '../result/trajectory';
import { intend } from '../shell/connection';
import { go, useRemembered } from '../shell/navigation';
import { useKeys } from '../shell/use-keys';
import { useQuery } from '../shell/use-query';
import { Badge, Button, Link } from '../ui/controls';
import { PreviousNext } from '../ui/previous-next';
import { StatusIcon } from '../ui/icon';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { BlindSwitch } from './blind-switch';
import { MarkList } from './mark-list';
import type { Sheet } from './sheet';
import { REVIEW_SHORTCUTS } from './shortcuts';
import { TriageBar } from './triage-bar';

interface DeskProps {
  of: TraceRef;
  heading: Heading;
  digest: Digest;
  sheet: Sheet;
  save: (marks: MarkChange[]) => Promise<boolean>;
}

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

function Desk({ of, heading, digest, sheet, save }: DeskProps) {
  return (
    <InspectionContext.Provider value={useNewInspection(of, heading, digest)}>
      <div class="inspector rv-desk">
        <div class="summary">
          <Breakdown />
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
        <Trajectory />
      </div>
    </InspectionContext.Provider>
  );
}

/** One attempt, laid out to be judged by a person. */
export function ReviewPage({ route }: { route: RouteOf<'review'> }) {
  const { sampling } = route;
  const [blind, setBlind] = useRemembered('blind', route.blind);
  const [peeked, setPeeked] = useRemembered('peeked', !route.blind);
  const [help, setHelp] = useState(false);
  const asked = useQuery('heading', route.ref);
  const heading = asked.value;
  const ref = heading?.attempt ? refOf(route.ref.run, heading.attempt) : route.ref;
  const digest = useQuery('bareDigest', route.ref, { live: false });
  const query = useQuery('sheet', { ref: route.ref, sampling, blind }, { keep: true });
  const { queue, status, hidden = true } = query.value ?? {};
  if (!hidden && !peeked) setPeeked(true);

  const moveTo = (other: TraceRef | undefined) => other && go({ ...route, ref: other, blind }, { replace: true });
  useKeys({ n: () => moveTo(queue?.next), p: () => moveTo(queue?.previous), '?': () => setHelp(true) });
  const save = (marks: MarkChange[]) => intend({ kind: 'review', ref, marks, sampling, blind: !peeked });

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
      <Button icon="record-keys" label="Keyboard shortcuts" shortcut="?" onClick={() => setHelp(true)} />
    </>
  );
  const name = (heading?.run.imported && oneLine(heading.result.question)) || labelOf(ref);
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
        {(loaded) => <Desk of={ref} save={save} {...loaded} />}
      </Loaded>
      {help && <Shortcuts keys={REVIEW_SHORTCUTS} onClose={() => setHelp(false)} />}
    </Page>
  );
}
