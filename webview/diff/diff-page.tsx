import type { Stats } from '../../core/store/records';
import type { Status } from '../../core/trace/verdict';
import { plural } from '../../core/util/format';
import { TextDiff } from '../content/text-diff';
import type { AnswerOf } from '../protocol/queries';
import { resultRoute, type RouteOf } from '../protocol/routes';
import { Spent } from '../result/spent';
import { go } from '../shell/navigation';
import { useQuery } from '../shell/use-query';
import { Clamp } from '../ui/clamp';
import { Button, Link, Select } from '../ui/controls';
import { Icon, STATUS_WORDS, StatusIcon } from '../ui/icon';
import { Page, Section } from '../ui/page';
import { Empty, Loaded, Notice } from '../ui/states';
import { formatMoment } from '../ui/time';
import { AlignedSteps, CutNote, type Sides } from './aligned-steps';
import { isSameTrace, type Choice } from './queries';

type Diff = AnswerOf<'diff'>;

function describe({ ref, status, ran_at, regraded, repeated }: Choice): string {
  const parts = [STATUS_WORDS[status], ref.config, repeated && `attempt ${ref.attempt}`];
  return [...parts, formatMoment(ran_at, { seconds: true }), regraded && 're-graded'].filter(Boolean).join(' · ');
}

function Facts({ stats }: { stats: Stats | undefined }) {
  return (
    <>
      {stats?.trajectory && <span>{plural(stats.trajectory.steps, 'step')}</span>}
      <Spent stats={stats} />
    </>
  );
}

const statusOrNone = (status: Status | undefined) =>
  status ? <StatusIcon status={status} /> : <Icon name="dash" label="No such verdict" tone="neutral" />;

function Differences({ sides, diff }: { sides: Sides; diff: Diff }) {
  const { edited, verdicts, answer, pairs, divergence } = diff;
  return (
    <>
      {edited && (
        <Notice tone="error">The case's {edited} changed between these runs, so the agent may not be the cause.</Notice>
      )}
      {verdicts.length > 0 && (
        <Section title="Verdicts that changed">
          {verdicts.map(({ evaluator, base, next, reason }) => (
            <div class="verdict-change">
              <span class="toolbar">
                {statusOrNone(base)}
                <Icon name="arrow-small-right" tone="neutral" />
                {statusOrNone(next)}
              </span>
              <Clamp lines={3}>
                <p class="verbatim">
                  <strong>{evaluator}:</strong> <span class="muted">{reason}</span>
                </p>
              </Clamp>
            </div>
          ))}
        </Section>
      )}
      <Section title="Answer">
        {answer.same ? (
          <p class="muted">{answer.next ? 'The answers are the same.' : 'Neither has an answer.'}</p>
        ) : (
          <Clamp lines={12}>
            <CutNote cut={answer.cut} />
            <TextDiff by="word" before={answer.base} after={answer.next} />
          </Clamp>
        )}
      </Section>
      <Section title="Steps">
        {diff.partial && (
          <Notice tone="error">Steps are missing from a trace, so some differences may not be real.</Notice>
        )}
        {diff.unknown && <p class="muted">A trajectory is unknown, so the steps cannot be compared.</p>}
        {!diff.unknown && divergence < 0 && (
          <p class="muted">{pairs.length > 0 ? 'The steps are the same.' : 'Neither has steps to compare.'}</p>
        )}
        {pairs.length > 0 && <AlignedSteps sides={sides} pairs={pairs} divergence={divergence} />}
      </Section>
    </>
  );
}

function Comparison({ base, next, choices }: { base: Choice; next: Choice; choices: Choice[] }) {
  const sides = { base: base.ref, next: next.ref };
  const query = useQuery('diff', sides, { live: false });
  const show = (changed: Partial<Sides>) => go({ page: 'diff', ...sides, ...changed }, { replace: true });
  const picker = (side: keyof Sides, { ref, status }: Choice, label: string) => (
    <div>
      <div class="toolbar">
        <StatusIcon status={status} />
        <Select
          label={label}
          options={choices.map((choice) => ({ value: choice, label: describe(choice) }))}
          value={choices.find((choice) => isSameTrace(choice.ref, ref))}
          onChange={(choice) => choice && show({ [side]: choice.ref })}
        />
      </div>
      <div class="facts">
        <Link to={resultRoute(ref.run, ref)}>{label}</Link>
        <Facts stats={query.value?.stats[side]} />
      </div>
    </div>
  );
  return (
    <>
      <div class="diff-sides">
        {picker('base', base, 'First trace')}
        <Button icon="arrow-swap" label="Swap the traces" onClick={() => show({ base: next.ref, next: base.ref })} />
        {picker('next', next, 'Second trace')}
      </div>
      <Loaded query={query}>{(diff) => <Differences sides={sides} diff={diff} />}</Loaded>
    </>
  );
}

export function DiffPage({ route }: { route: RouteOf<'diff'> }) {
  const query = useQuery('diffChoices', { base: route.base, next: route.next });
  return (
    <Page title={`Diff: ${route.next.case}`}>
      <Loaded query={query}>
        {({ base, next, choices }) =>
          base ? (
            <>
              {!route.base && next.status !== 'pass' && base.status !== 'pass' && (
                <Notice>No stored trace of this case has passed, so this one is set against the nearest other.</Notice>
              )}
              <Comparison base={base} next={next} choices={choices} />
            </>
          ) : (
            <Empty icon="git-compare" title="Nothing to compare with">
              This is the case's only stored trace. Run it again, or in another matrix entry.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
