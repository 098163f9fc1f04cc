import { useState } from 'preact/hooks';
import type { Verdict } from '../../../core/trace/verdict';
import { plural } from '../../../core/util/format';
import { host, intend } from '../../shell/connection';
import { Clamp } from '../../ui/clamp';
import { Badge, Button, Link } from '../../ui/controls';
import { StatusIcon } from '../../ui/icon';
import { Fold } from '../../ui/page';
import { Paged } from '../../ui/paged';
import { Pairs } from '../../ui/pairs';
import { Notice } from '../../ui/states';
import { inReadingOrder, evidenceOf } from '../data/citations';
import { useInspection } from '../inspection';
import { EvidenceList, SourceLink } from './evidence';
import { FindingItem } from './finding';
import { formatScore, Judging } from './judging';

function ExpectedAndActual({ expected, actual }: { expected: string; actual: string }) {
  const block = (text: string) => (
    <Clamp lines={8}>
      <pre>{text}</pre>
    </Clamp>
  );
  return <Pairs pairs={{ Expected: block(expected), Actual: block(actual) }} />;
}

function VerdictCard({ verdict, index }: { verdict: Verdict; index: number }) {
  const { ref, heading, reveal } = useInspection();
  const { evaluator, by, status, score, threshold, reason, expected, actual, findings = [], notes = [] } = verdict;
  const [comparing, setComparing] = useState(false);
  const sides = status === 'fail' && expected !== undefined && actual !== undefined && { expected, actual };
  const lacksJudge = by === 'judge' && status === 'ungraded' && heading.suite?.judge_model === undefined;
  const [first] = evidenceOf(verdict);
  const name = <strong class="clip">{evaluator}</strong>;
  return (
    <article class={`verdict ${status}`} aria-label={evaluator} style={{ '--tone': `var(--${status})` }}>
      <StatusIcon status={status} />
      <div class="card-title">
        {first ? (
          <button type="button" class="verdict-name" title="Go to the evidence" onClick={() => reveal(first)}>
            {name}
          </button>
        ) : (
          name
        )}
        {score !== null && by !== 'check' && (
          <Badge>
            score {formatScore(score)}
            {threshold !== undefined && status === 'fail' && `, needs ${formatScore(threshold)}`}
          </Badge>
        )}
        {verdict.gate === false && <Badge title="It is shown, but does not decide the result.">advisory</Badge>}
        {by === 'imported' && <Badge title="This verdict came with the trace file.">imported</Badge>}
        {sides && (
          <Button
            icon="diff"
            label="Show expected and actual"
            pressed={comparing}
            onClick={() => setComparing(!comparing)}
          />
        )}
        <SourceLink at={verdict.at} verdict={index} />
      </div>
      <div class="verdict-body">
        <Clamp lines={status === 'pass' ? 3 : 8}>
          <p class="verbatim">{reason}</p>
        </Clamp>
        {lacksJudge && host.takesIntents && <Link to={() => intend({ kind: 'setUpJudge', ref })}>Set up a judge…</Link>}
        {findings.length > 0 ? (
          <ul class="findings">
            {findings.map((finding) => (
              <FindingItem finding={finding} verdict={index} />
            ))}
          </ul>
        ) : (
          <EvidenceList evidence={verdict.evidence} />
        )}
        {notes.map((note) => (
          <Notice>{note}</Notice>
        ))}
        {sides && comparing && <ExpectedAndActual {...sides} />}
        <Judging verdict={verdict} />
      </div>
    </article>
  );
}

export function Verdicts() {
  const { digest } = useInspection();
  const all = inReadingOrder(digest.verdicts);
  const passed = all.filter(({ verdict }) => verdict.status === 'pass');
  const others = all.slice(0, all.length - passed.length);
  const cards = (items: typeof all) => (
    <div class="cards">
      <Paged items={items} size={20}>
        {(item) => <VerdictCard key={item.index} {...item} />}
      </Paged>
    </div>
  );
  const summary = (
    <>
      <StatusIcon status="pass" />
      <span class="clip">
        {plural(passed.length, 'verdict')} passed:{' '}
        {[...new Set(passed.map(({ verdict }) => verdict.evaluator))].join(', ')}
      </span>
    </>
  );
  return (
    <div class="cards">
      {others.length > 0 && cards(others)}
      {passed.length > 0 && (
        <Fold summary={summary} startOpen={others.length === 0 && passed.length <= 3}>
          {cards(passed)}
        </Fold>
      )}
    </div>
  );
}
