import type { Sample, Verdict } from '../../../core/trace/verdict';
import { plural } from '../../../core/util/format';
import { Badge } from '../../ui/controls';
import { Fold } from '../../ui/page';
import { Content } from '../content';
import { useInspection } from '../inspection';
import { findingTone, judgeWord } from './finding';

export const formatScore = (score: number) => String(Number(score.toFixed(2)));

function SampleCard({ sample, number, disputed }: { sample: Sample; number: number; disputed: Set<string> }) {
  const { score, reason, error, cached, findings = [] } = sample;
  const shown = findings.filter(({ id }) => disputed.has(id));
  return (
    <div class="card">
      <div class="card-title">
        <strong>Sample {number}</strong>
        {score === null ? <Badge tone="error">broken</Badge> : <Badge>score {formatScore(score)}</Badge>}
        {cached && <Badge>cached</Badge>}
      </div>
      {shown.length === 0 && <p class="verbatim">{error ?? reason}</p>}
      {shown.map((finding) => (
        <p class="verbatim">
          {finding.text} <Badge tone={findingTone(finding)}>{judgeWord(finding)}</Badge>{' '}
          <span class="muted">{finding.reason}</span>
        </p>
      ))}
    </div>
  );
}

function Samples({ samples }: { samples: Sample[] }) {
  const findings = samples.flatMap((sample) => sample.findings ?? []);
  const differs = findings.filter((a) => findings.some((b) => a.id === b.id && a.verdict !== b.verdict));
  const disputed = new Set(differs.map(({ id }) => id));
  const scores = samples.map(({ score }) => (score === null ? 'broken' : formatScore(score)));
  const disagree = new Set(scores).size > 1;
  const summary = `${plural(samples.length, 'sample')}${disagree ? ' that disagree' : ''}: ${scores.join(', ')}`;
  return (
    <Fold summary={summary} startOpen={disagree}>
      <div class="cards">
        {samples.map((sample, index) => (
          <SampleCard sample={sample} number={index + 1} disputed={disputed} />
        ))}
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
