import type { Confusion, LengthLean } from '../../core/insight/review/agreement';
import type { Calibration, Label, NamedAgreement } from '../../core/insight/review/calibration';
import {
  calibrationCaveats,
  formatAgreement,
  formatKappa,
  formatLean,
  leanRows,
  sourceRows,
} from '../../core/insight/review/wording';
import { formatInterval } from '../../core/insight/wording';
import { formatCount, plural } from '../../core/util/format';
import { Name } from '../overview/name';
import type { AnswerOf } from '../protocol/queries';
import { refOf } from '../protocol/routes';
import { intend } from '../shell/connection';
import { useRemembered } from '../shell/navigation';
import { useQuery } from '../shell/use-query';
import { Badge, Button, Link, Select } from '../ui/controls';
import { Page, Section } from '../ui/page';
import { Paged } from '../ui/paged';
import { Pairs } from '../ui/pairs';
import { Empty, Loaded, Notice } from '../ui/states';
import { Table, type Column } from '../ui/table';
import { titleOf } from './item-words';

function Tile({ name, value, note }: { name: string; value: string; note: string }) {
  return (
    <div class="ov-tile" role="group" aria-label={name}>
      <span class="muted">{name}</span>
      <strong>{value}</strong>
      <small class="muted">{note}</small>
    </div>
  );
}

function ConfusionTable({ confusion, n }: { confusion: Confusion; n: number }) {
  const cell = (key: keyof Confusion) => (
    <td
      style={{
        '--tone': `var(--${key.startsWith('both') ? 'pass' : 'fail'})`,
        '--heat': `${confusion[key] && 10 + (25 * confusion[key]) / n}%`,
      }}
    >
      <strong>{formatCount(confusion[key])}</strong> <small class="muted">{key.replace('_', ' ')}</small>
    </td>
  );
  return (
    <Section title="Confusion table">
      <table class="rv-confusion" aria-label="Confusion table">
        <thead>
          <tr>
            <td />
            <th scope="col">Judge: pass</th>
            <th scope="col">Judge: fail</th>
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">Reviewer: pass</th>
            {[cell('both_pass'), cell('false_fail')]}
          </tr>
          <tr>
            <th scope="row">Reviewer: fail</th>
            {[cell('false_pass'), cell('both_fail')]}
          </tr>
        </tbody>
      </table>
    </Section>
  );
}

function Groups({ by, groups }: { by: string; groups: NamedAgreement[] }) {
  const columns: Column<NamedAgreement>[] = [
    { title: '', cell: ({ name }) => <Name text={name} /> },
    { title: 'Verdicts', numeric: true, cell: ({ n }) => formatCount(n) },
    {
      title: 'Agreement',
      numeric: true,
      cell: (group) => <span title={`95% interval: ${formatInterval(group.interval)}`}>{formatAgreement(group)}</span>,
    },
    {
      title: 'Kappa',
      numeric: true,
      cell: (group) => <span class={group.kappa === null ? 'muted' : ''}>{formatKappa(group)}</span>,
    },
  ];
  return (
    <Section title={`By ${by}`}>
      <div class="rv-groups">
        <Table label={`Agreement by ${by}`} columns={columns} rows={groups} />
      </div>
    </Section>
  );
}

function Lean({ lean }: { lean: LengthLean }) {
  const columns = ['', 'False passes', 'False fails'].map((title, at) => ({
    title,
    numeric: at > 0,
    cell: (row: string[]) => row[at],
  }));
  return (
    <Section title="Answer length">
      <Table label="Errors by answer length" columns={columns} rows={leanRows(lean)} />
      {lean.favours ? <Notice tone="error">{formatLean(lean)}</Notice> : <p class="ov-note">{formatLean(lean)}</p>}
    </Section>
  );
}

function Disagreement({ label }: { label: Label }) {
  const { name, judge, evaluator, assertion, pattern, answer, reason, note, run, key } = label;
  return (
    <li class="rv-mark">
      <div class="rv-line">
        <Badge tone="fail">false {judge}</Badge>
        <span class="clip">
          {run && key ? (
            <Link to={{ page: 'review', ref: refOf(run, key), sampling: {}, blind: false }}>{name}</Link>
          ) : (
            name
          )}
        </span>
        <span class="rv-why clip muted">{evaluator}</span>
      </div>
      <p class="verbatim">{titleOf({ text: assertion, pattern })}</p>
      <Pairs pairs={{ Answer: answer, Judge: reason, Reviewer: note }} />
    </li>
  );
}

function Figures({ calibration, disagreementCount }: { calibration: Calibration; disagreementCount: number }) {
  const { n, interval, confusion, by_source, by_judge, length_lean, disagreements } = calibration;
  const { sample } = by_source;
  return (
    <>
      <div class="ov-columns">
        <div>
          <Section title="Judge against reviewers">
            <div class="ov-tiles rv-figures">
              <Tile name="Agreement" value={formatAgreement(calibration)} note={`likely ${formatInterval(interval)}`} />
              <Tile name="Cohen's kappa" value={formatKappa(calibration)} note="0 is chance, 1 is perfect" />
              <Tile
                name="Random sample"
                value={sample ? formatAgreement(sample) : 'none'}
                note={plural(sample?.n ?? 0, 'verdict')}
              />
            </div>
            <p class="ov-note">{calibrationCaveats(calibration).join(' ')}</p>
          </Section>
          <ConfusionTable confusion={confusion} n={n} />
          {length_lean && <Lean lean={length_lean} />}
        </div>
        <div>
          <Groups by="source" groups={sourceRows(calibration)} />
          <Groups by="evaluator" groups={calibration.by_evaluator} />
          <Groups by="assertion pattern" groups={calibration.by_pattern} />
          {by_judge.length > 1 && <Groups by="judge" groups={by_judge} />}
        </div>
      </div>
      {disagreements.length > 0 && (
        <Section title="Disagreements">
          <ul class="rv-marks">
            <Paged items={disagreements} size={20}>
              {(label) => <Disagreement label={label} />}
            </Paged>
          </ul>
          {disagreementCount > disagreements.length && (
            <p class="ov-note">
              <code>casetrace calibrate --json</code> has all {formatCount(disagreementCount)}.
            </p>
          )}
        </Section>
      )}
    </>
  );
}

function Content({ calibration, disagreementCount, reviewed, covered, damage }: AnswerOf<'calibration'>) {
  const unjudged = calibration.disagreements.length === 0 && calibrationCaveats(calibration).join(' ');
  return (
    <div class="ov">
      {damage.length > 0 && <Notice tone="error">{damage.join(' ')}</Notice>}
      {covered < reviewed && (
        <Notice>
          This judge was asked about {formatCount(covered)} of the {plural(reviewed, 'reviewed verdict')}.
        </Notice>
      )}
      {calibration.n > 0 ? (
        <Figures calibration={calibration} disagreementCount={disagreementCount} />
      ) : (
        <Empty icon="law" title="Nothing to measure yet">
          {unjudged || "Work through a run's review queue, and this page shows how far its judge can be trusted."}
        </Empty>
      )}
    </div>
  );
}

/** How well the judge agrees with the people who reviewed it, over all of the project's reviews. */
export function CalibrationPage({ judge: first }: { judge?: string }) {
  const [judge, setJudge] = useRemembered('judge', first ?? null);
  const query = useQuery('calibration', { judge: judge ?? undefined }, { keep: true });
  const { calibration, reviewed = 0, otherJudges = [] } = query.value ?? {};
  const judges = [
    { value: null, label: 'The judge as reviewed' },
    ...otherJudges.map((name) => ({ value: name, label: `Judged again by ${name}` })),
  ];
  const facts = calibration && reviewed > 0 && (
    <>
      <span>{plural(calibration.n, 'verdict')}</span>
      {calibration.by_judge.length > 0 && (
        <span>judged by {calibration.by_judge.map(({ name }) => name).join(', ')}</span>
      )}
      {otherJudges.length > 0 && (
        <div class="actions">
          <Select label="Judge" options={judges} value={judge} onChange={setJudge} />
        </div>
      )}
    </>
  );
  const actions = reviewed > 0 && (
    <Button icon="sync" label="Put the reviewed items to another judge" onClick={() => intend({ kind: 'rejudge' })}>
      Judge again…
    </Button>
  );
  return (
    <Page title="Calibration" facts={facts} actions={actions}>
      <Loaded query={query}>{(value) => <Content {...value} />}</Loaded>
    </Page>
  );
}
