import type { ComponentChildren } from 'preact';
import { passesOf } from '../../core/insight/results';
import type { Status } from '../../core/trace/verdict';
import { plural } from '../../core/util/format';
import { MakeCase } from '../production/actions';
import { refOf, resultRoute, type TraceRef } from '../protocol/routes';
import { intend } from '../shell/connection';
import { go } from '../shell/navigation';
import { useKeys } from '../shell/use-keys';
import { Badge, Button, Link, Select } from '../ui/controls';
import { PreviousNext } from '../ui/previous-next';
import { STATUS_WORDS, StatusIcon } from '../ui/icon';
import { Page } from '../ui/page';
import { ShortcutsButton } from '../ui/shortcuts';
import { formatMoment } from '../ui/time';
import type { Heading } from './data/heading';
import { isEditable } from './inspection';
import { RunRepeats } from './run-repeats';
import { RESULT_SHORTCUTS } from './shortcuts';
import { Spent } from './spent';

interface Choice {
  label: string;
  status: Status;
  current: boolean;
  ref: TraceRef;
}

const MAX_SEGMENTS = 5;
/** A longer id is a generated one, and is left to the Details tab. */
const READABLE_ID = 24;

/** Moving between a run's results is staying on one page, so Back still leads to where the user came from. */
const moveTo = (ref: TraceRef | undefined) => ref && go(resultRoute(ref.run, ref), { replace: true });

function cycle(choices: readonly Choice[], by: number): void {
  moveTo(choices.at((choices.findIndex(({ current }) => current) + by) % choices.length)?.ref);
}

function Switch({ label, choices }: { label: string; choices: readonly Choice[] }) {
  if (choices.length > MAX_SEGMENTS) {
    const options = choices.map((each) => ({ value: each, label: `${each.label}: ${STATUS_WORDS[each.status]}` }));
    return (
      <Select
        label={label}
        options={options}
        value={choices.find(({ current }) => current)}
        onChange={(each) => moveTo(each?.ref)}
      />
    );
  }
  return (
    <div class="segments" role="group" aria-label={label}>
      {choices.map((each) => (
        <Button label={`${label} ${each.label}`} pressed={each.current} onClick={() => moveTo(each.ref)}>
          <StatusIcon status={each.status} />
          <span class="clip">{each.label}</span>
        </Button>
      ))}
    </div>
  );
}

function Facts({ heading }: { heading: Heading }) {
  const { run, title, suite, result, attempt } = heading;
  return (
    <>
      <Link title="Open the run's overview" to={{ page: 'overview', run: run.id }}>
        {suite?.name ?? result.suite}, {formatMoment(run.ran_at)}
      </Link>
      {title && result.case.length <= READABLE_ID && <span>id {result.case}</span>}
      <Spent stats={attempt?.stats} />
      {attempt?.graded === false && <Badge>not graded</Badge>}
      {run.kind === 'grade' && <Badge title="A stored trace, graded again with no call to the agent.">re-graded</Badge>}
    </>
  );
}

/** The frame of the result page: what this is, and the ways to its neighbours. */
export function ResultFrame({ heading, children }: { heading: Heading; children: ComponentChildren }) {
  const { run, result, attempt, failures } = heading;
  const ref = refOf(run.id, attempt ?? result);
  const entries = heading.entries.map(({ config, status }) => ({
    label: config ?? 'default',
    status,
    current: config === result.config,
    ref: { ...ref, config, attempt: undefined },
  }));
  const attempts = result.attempts.map((each) => ({
    label: String(each.attempt),
    status: each.status,
    current: each.attempt === attempt?.attempt,
    ref: { ...ref, attempt: each.attempt },
  }));

  const diff = attempt && (() => go({ page: 'diff', next: ref }));
  const openCase = isEditable(heading) ? () => intend({ kind: 'openSource', ref }) : undefined;
  useKeys({
    n: () => moveTo(failures.next),
    p: () => moveTo(failures.previous),
    ']': () => attempts.length > 1 && cycle(attempts, 1),
    '[': () => attempts.length > 1 && cycle(attempts, -1),
    m: () => entries.length > 1 && cycle(entries, 1),
    d: diff,
    o: openCase,
  });

  const actions = (
    <>
      {run.imported && attempt && <MakeCase of={ref} />}
      {openCase && <Button icon="play" label="Run this case again" onClick={() => intend({ kind: 'runCase', ref })} />}
      {openCase && <RunRepeats of={ref} terse={result.status !== 'fail'} />}
      {openCase && <Button icon="go-to-file" label="Open the case's YAML" shortcut="O" onClick={openCase} />}
      {diff && <Button icon="git-compare" label="Diff with the last pass" shortcut="D" onClick={diff} />}
      <ShortcutsButton keys={RESULT_SHORTCUTS} />
    </>
  );
  const hasOtherFailures = failures.previous ?? failures.next;
  const facts = (
    <>
      <Facts heading={heading} />
      {hasOtherFailures && (
        <div class="actions">
          {failures.place > 0
            ? `Failure ${failures.place} of ${failures.count}`
            : `${plural(failures.count, 'failure')} in this run`}
          <PreviousNext noun="failure" among={failures} moveTo={moveTo} />
        </div>
      )}
      <div class="switches">
        {result.config !== null && <Switch label="Matrix entry" choices={entries} />}
        {attempts.length > 1 && (
          <div class="toolbar">
            Attempt <Switch label="Attempt" choices={attempts} />
            <span
              title={`The case's status is ${result.status}. It passes if ${result.pass_if === 'majority' ? 'most' : result.pass_if} of its attempts do.`}
            >
              {passesOf(result)} of {result.repeats ?? attempts.length} passed
            </span>
            {result.flaky && <Badge tone="error">flaky</Badge>}
          </div>
        )}
      </div>
    </>
  );
  return (
    <Page
      bare
      title={heading.title ?? result.case}
      icon={attempt && <StatusIcon status={attempt.status} />}
      facts={facts}
      actions={actions}
    >
      {children}
    </Page>
  );
}
