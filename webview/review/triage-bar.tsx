import { useRef } from 'preact/hooks';
import {
  failureRouteSchema,
  ROUTES,
  type Suggestion,
  type Triage,
  type TriageChange,
} from '../../core/insight/review/reviewed';
import { capitalised } from '../../core/insight/wording';
import { plural } from '../../core/util/format';
import type { AnswerOf } from '../protocol/queries';
import type { TraceRef } from '../protocol/routes';
import { host, intend } from '../shell/connection';
import { go } from '../shell/navigation';
import { useKeys } from '../shell/use-keys';
import { useQuery } from '../shell/use-query';
import { useSlowIntent } from '../shell/use-slow-intent';
import { Badge, Button, Link } from '../ui/controls';
import { Icon, SPINNER } from '../ui/icon';
import { Notice } from '../ui/states';
import { LabelSelect } from './label-select';
import { NoteField } from './note-field';

type State = AnswerOf<'triage'>;

export function TriageBadges({ route, label, suggestion }: Triage & { suggestion?: Suggestion }) {
  return (
    <>
      {route && (
        <Badge tone="info" title={ROUTES[route]}>
          {route}
        </Badge>
      )}
      {label !== undefined && <Badge>{label}</Badge>}
      {suggestion && (
        <span class="badge rv-suggested" title={suggestion.reason}>
          suggested: {suggestion.label}
        </span>
      )}
    </>
  );
}

function ReadOnlyTriage({ triage, suggestion }: State) {
  if ((triage.route ?? triage.label ?? triage.note ?? suggestion) === undefined) return null;
  return (
    <section class="section rv-triage" aria-label="Triage">
      <div class="rv-line">
        <h2 class="caption">Triage</h2>
        <TriageBadges {...triage} suggestion={suggestion} />
      </div>
      {triage.note && <p class="verbatim">{triage.note}</p>}
    </section>
  );
}

function TriageForm({ of: ref, state: { triage, suggestion, labels, isPrivate } }: { of: TraceRef; state: State }) {
  const box = useRef<HTMLElement>(null);
  const note = useRef<HTMLTextAreaElement>(null);
  const { busy: asking, start: askJudge } = useSlowIntent({ kind: 'suggestLabel', ref });
  const save = (change: TriageChange) => {
    box.current?.scrollIntoView({ block: 'nearest' });
    return intend({ kind: 'review', ref, triage: change });
  };
  const routes = failureRouteSchema.options.map((route) => ({
    route,
    key: route.charAt(0).toUpperCase(),
    toggle: () => save({ route: route === triage.route ? null : route }),
  }));
  const accept = suggestion && (() => save({ label: suggestion.label }));
  useKeys({
    ...Object.fromEntries(routes.map(({ key, toggle }) => [key, toggle])),
    l: () => box.current?.querySelector('select')?.focus(),
    L: accept,
    S: triage.label === undefined ? askJudge : undefined,
    w: () => note.current?.focus(),
  });

  return (
    <section ref={box} class="section rv-triage" aria-label="Triage">
      <div class="rv-line">
        <h2 class="caption">Triage</h2>
        <div class="segments" role="group" aria-label="Route">
          {routes.map(({ route, key, toggle }) => (
            <Button label={ROUTES[route]} shortcut={`Shift+${key}`} pressed={route === triage.route} onClick={toggle}>
              {capitalised(route)}
            </Button>
          ))}
        </div>
        <div class="rv-label">
          <LabelSelect labels={labels} value={triage.label} onChange={(label) => save({ label })} />
          {triage.label === undefined && (
            <Button
              icon={asking ? SPINNER : 'sparkle'}
              label="Ask the judge for a label"
              shortcut="Shift+S"
              disabled={asking}
              onClick={askJudge}
            />
          )}
        </div>
      </div>
      {suggestion && accept && (
        <p class="rv-suggestion">
          <TriageBadges suggestion={suggestion} />{' '}
          <span class="muted">
            {suggestion.by === 'judge' && 'The judge: '}
            {suggestion.reason}
          </span>{' '}
          <Link title="Accept the suggested label (Shift+L)" to={accept}>
            Accept
          </Link>
        </p>
      )}
      <NoteField
        field={note}
        label="Note"
        placeholder="Add a note for your team"
        isPrivate={isPrivate}
        saved={triage.note}
        onSave={(text) => save({ note: text })}
      />
    </section>
  );
}

function Privacy({ of: ref, state: { isPrivate, triage, marked } }: { of: TraceRef; state: State }) {
  if (!isPrivate || (marked === 0 && (triage.route ?? triage.label ?? triage.note) === undefined)) return null;
  return (
    <p class="rv-aside">
      <Icon name="lock" />
      <span>
        Your verdicts and notes are committed. The trace's text stays on this machine.{' '}
        <Link to={() => intend({ kind: 'shareText', ref })}>Commit it too…</Link>
      </span>
    </p>
  );
}

function JudgeReview({ of: ref, state: { isJudged, marked, overrides } }: { of: TraceRef; state: State }) {
  const open =
    isJudged && host.takesIntents ? () => go({ page: 'review', ref, sampling: {}, blind: false }) : undefined;
  useKeys({ r: open });
  return (
    <>
      {overrides.map(({ evaluator, assertion, human, note }) => (
        <p class="rv-aside rv-overridden">
          <Icon name="person" tone="info" />
          <span class="verbatim">
            <strong>Overridden to {human}:</strong> {assertion ?? evaluator}
            {note && <span class="muted">{`\n${note}`}</span>}
          </span>
        </p>
      ))}
      {open && (
        <p class="rv-aside">
          <Icon name="law" />
          <span>
            <Link title="Agree with or override each of its verdicts (R)" to={open}>
              Review the judge
            </Link>
            {marked > 0 && ` · ${plural(marked, 'verdict')} reviewed`}
          </span>
        </p>
      )}
    </>
  );
}

/** What people have said about an attempt, and the means to say it. `alone` leaves out the judge's review. */
export function TriageBar({ of, alone }: { of: TraceRef; alone?: boolean }) {
  const { value: state, error } = useQuery('triage', of);
  if (error !== undefined) return <Notice tone="error">{error}</Notice>;
  if (!state) return null;
  return (
    <div class="section rv-bar">
      {!alone && <JudgeReview of={of} state={state} />}
      {state.isWanted && (host.takesIntents ? <TriageForm of={of} state={state} /> : <ReadOnlyTriage {...state} />)}
      {host.takesIntents && <Privacy of={of} state={state} />}
    </div>
  );
}
