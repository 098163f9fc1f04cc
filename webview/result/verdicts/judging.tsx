import type { Sample, Verdict } from '../../../core/trace/verdict';
import { groupBy } from '../../../core/util/collections';
import { plural } from '../../../core/util/format';
import { Badge } from '../../ui/controls';
import type { Tone } from '../../ui/icon';
import { Fold } from '../../ui/page';
import { Content } from '../content';
import { useInspection } from '../inspection';
import { findingTone, judgeWord } from './finding';

export const formatScore = (score: number) => String(Number(score.toFixed(2)));

function SampleLine({ number, tone, word, why }: { number: number; tone: Tone; word: string; why?: string }) {
  return (
    <p class="verbatim">
      Sample {number} <Badge tone={tone}>{word}</Badge> <span class="muted">{why}</span>
    </p>
  );
}

/** Each assertion that the samples read differently with their readings, or where there is none, each sample whole. */
function Samples({ samples }: { samples: Sample[] }) {
  const readings = samples.flatMap(({ findings = [] }, index) =>
    findings.map((finding) => ({ finding, number: index + 1 })),
  );
  const disputes = [...groupBy(readings, ({ finding }) => finding.id).values()].filter(
    (group) => new Set(group.map(({ finding }) => finding.verdict)).size > 1,
  );
  const scores = samples.map(({ score }) => (score === null ? 'broken' : formatScore(score)));
  const disagree = new Set(scores).size > 1;
  const summary = `${plural(samples.length, 'sample')}${disagree ? ' that disagree' : ''}: ${scores.join(', ')}`;
  return (
    <Fold summary={summary} startOpen={disagree}>
      <div class="samples">
        {disputes.map((group) => [
          <strong>{group[0]?.finding.text}</strong>,
          group.map(({ finding, number }) => (
            <SampleLine number={number} tone={findingTone(finding)} word={judgeWord(finding)} why={finding.reason} />
          )),
        ])}
        {samples.map(({ score, reason, error, cached }, index) => {
          if (score === null) return <SampleLine number={index + 1} tone="error" word="broken" why={error} />;
          const word = `score ${formatScore(score)}${cached ? ', cached' : ''}`;
          return disputes.length === 0 && <SampleLine number={index + 1} tone="neutral" word={word} why={reason} />;
        })}
      </div>
    </Fold>
  );
}

/** How the judge came to a verdict: its votes, and what was sent and received. */
export function Judging({ verdict }: { verdict: Verdict }) {
  const { digest } = useInspection();
  const exchanges = [...digest.exchanges.entries()].filter(([, { evaluator }]) => evaluator === verdict.evaluator);
  return (
    <>
      {verdict.samples && verdict.samples.length > 0 && <Samples samples={verdict.samples} />}
      {exchanges.length > 0 && (
        <Fold summary="Judge's request and replies">
          {exchanges.map(([index, { replies }]) => (
            <>
              <Content title="Request" place={{ part: 'request', index }} reading="prose" lines={16} />
              {Array.from({ length: replies }, (_, sample) => (
                <Content
                  title={`Reply ${sample + 1}`}
                  place={{ part: 'reply', index, sample }}
                  reading="data"
                  lines={16}
                />
              ))}
            </>
          ))}
        </Fold>
      )}
    </>
  );
}
