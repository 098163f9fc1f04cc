import type { StepKind } from '../../../core/trace/trace';
import { formatCost, formatDuration, listed } from '../../../core/util/format';
import type { Sought } from '../../content/sought';
import type { Reading } from '../../content/value';
import type { AnswerOf } from '../../protocol/queries';
import { useQuery } from '../../shell/use-query';
import { StatusIcon } from '../../ui/icon';
import { Paged } from '../../ui/paged';
import { Loaded, Notice } from '../../ui/states';
import { Content, quoted } from '../content';
import { durationOf } from '../data/outline';
import { isEditable, useInspection } from '../inspection';
import { describeUsage } from '../spending';
import { SourceLink } from '../verdicts/evidence';
import { AddCheck } from './add-check';
import { KindIcon, KINDS } from './kinds';

const MOST_TOOLS_LISTED = 200;

type Detail = AnswerOf<'step'>;

/** The title and the reading of a step's input, and of its output. */
function partsOf(kind: StepKind): Record<'input' | 'output', [string, Reading]> {
  if (kind === 'tool') return { input: ['Arguments', 'data'], output: ['Result', 'data'] };
  if (kind === 'retrieval') return { input: ['Query', 'data'], output: ['Documents', 'documents'] };
  return { input: ['Input', 'prose'], output: ['Output', 'prose'] };
}

function Facts({ step }: { step: Detail }) {
  const { kind, model, name, start_ms, usage, cost_usd, batch } = step;
  const duration = durationOf(step);
  const facts = [
    KINDS[kind].label,
    model !== name && model,
    duration !== undefined && `took ${formatDuration(duration)}`,
    start_ms !== undefined && start_ms > 0 && `started at ${formatDuration(start_ms)}`,
    batch !== undefined && 'in parallel',
    describeUsage(usage),
    cost_usd !== undefined && formatCost(cost_usd),
  ];
  return <div class="facts">{facts.map((fact) => fact && <span>{fact}</span>)}</div>;
}

function Step({ step, search }: { step: Detail; search: Sought | undefined }) {
  const { heading, citations, pointed } = useInspection();
  const cited = citations.get(step.id) ?? [];
  const here = pointed?.step === step.id ? pointed : undefined;
  const sought = quoted(here?.quote) ?? search ?? quoted(cited.find(({ quote }) => quote)?.quote);
  const part = (name: 'input' | 'output') => {
    const [title, reading] = partsOf(step.kind)[name];
    const place = { part: name, step: step.id };
    return step[name] && <Content {...{ title, reading, place, sought }} excerpt={step[name]} scrollOn={here} />;
  };
  return (
    <>
      <div class="card-title">
        <KindIcon kind={step.kind} />
        <h2 class="clip" title={step.name}>
          {step.name}
        </h2>
        <span class="source muted">Step {step.id}</span>
      </div>
      <Facts step={step} />
      <Paged items={cited} size={3}>
        {({ label, status, ...source }) => (
          <div class="card-title citation">
            <StatusIcon status={status} />
            <span class="clip">
              <span class="muted">Evidence for</span> {label}
            </span>
            <SourceLink {...source} />
          </div>
        )}
      </Paged>
      {(step.error || step.status === 'error') && (
        <Notice tone="fail">{step.error ? <pre>{step.error}</pre> : 'This step failed.'}</Notice>
      )}
      {/* A model's input is the whole conversation again, so what it said comes first. */}
      {step.kind === 'llm' ? [part('output'), part('input')] : [part('input'), part('output')]}
      {step.offered_tools && (
        <p class="content muted">Tools on offer: {listed(step.offered_tools, MOST_TOOLS_LISTED) || 'none'}</p>
      )}
      {!step.output && step.status !== 'error' && (
        <p class="content muted">
          No {step.kind === 'tool' ? 'result' : step.input ? 'output' : 'input or output'} was recorded.
        </p>
      )}
      {step.kind === 'tool' && isEditable(heading) && <AddCheck step={step} />}
    </>
  );
}

export function StepDetail({ id, search }: { id: number; search: Sought | undefined }) {
  const { ref } = useInspection();
  const query = useQuery('step', { ref, id }, { live: false, keep: true });
  return (
    <section class="step-detail" aria-label="Step" key={query.value?.id}>
      <Loaded query={query}>{(step) => <Step step={step} search={search} />}</Loaded>
    </section>
  );
}
