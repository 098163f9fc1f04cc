import { Marked } from '../../content/marked';
import { Badge } from '../../ui/controls';
import { Icon } from '../../ui/icon';
import type { StepRow } from '../data/outline';
import { KindIcon } from './kinds';
import type { TreeRow } from './tree';
import { Waterfall, type Span } from './waterfall';

/** Deeper rows are indented no further, or their names would be pushed out of a narrow panel. */
const MAX_INDENT = 8;
const indent = (depth: number) => `${Math.min(depth, MAX_INDENT) * 12}px`;

/** A step's kind, name and preview, wherever steps are listed. */
export function StepLabel({ step }: { step: StepRow }) {
  return (
    <>
      <KindIcon kind={step.kind} />
      <span class="step-label">
        <span class={step.failed ? 'step-name clip tone-fail' : 'step-name clip'}>
          <Marked text={step.name} />
        </span>
        <span class="step-preview clip">
          <Marked text={step.preview} />
        </span>
      </span>
      {step.failed && <Icon name="warning" tone="fail" label="This step failed" />}
    </>
  );
}

interface StepLineProps {
  row: TreeRow;
  span: Span | undefined;
  /** Some row has children, so all leave room for the arrow. */
  nested: boolean;
  startsTurn: boolean;
  blamed: boolean;
  /** The title of a flag on it. */
  flag: string | undefined;
  onToggle: () => void;
}

export function StepLine({ row, span, nested, startsTurn, blamed, flag, onToggle }: StepLineProps) {
  const { step, depth, expanded, parallel, passedAt } = row;
  return (
    <>
      <span class="step-number numeric">{step.id}</span>
      <span class="step-lead" style={{ paddingLeft: indent(depth) }}>
        {nested && (
          <span class="twistie" onClick={expanded === undefined ? undefined : onToggle}>
            {expanded !== undefined && <Icon name={expanded ? 'chevron-down' : 'chevron-right'} />}
          </span>
        )}
        {passedAt !== undefined && <span class="parallel" style={{ left: indent(passedAt) }} />}
        {parallel && (
          <span
            class={`parallel ${parallel}`}
            style={{ left: indent(depth) }}
            role="img"
            aria-label="In parallel"
            title="Called in parallel"
          />
        )}
      </span>
      <StepLabel step={step} />
      {flag && !step.failed && <Icon name="flag" tone="error" label={flag} />}
      {blamed && <Icon name="error" tone="fail" label="A failed verdict points here" />}
      {startsTurn && <Badge>turn {step.turn}</Badge>}
      {span && <Waterfall step={step} span={span} />}
    </>
  );
}
