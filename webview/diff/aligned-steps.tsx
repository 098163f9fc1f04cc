import { formatCount } from '../../core/util/format';
import { TextDiff } from '../content/text-diff';
import type { AnswerOf } from '../protocol/queries';
import { resultRoute, type TraceRef } from '../protocol/routes';
import type { StepRow } from '../result/data/outline';
import { StepLabel } from '../result/steps/step-line';
import { useRemembered } from '../shell/navigation';
import { useKeys } from '../shell/use-keys';
import { useQuery } from '../shell/use-query';
import { Badge, Link } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Fold } from '../ui/page';
import { Loaded } from '../ui/states';
import { VirtualList } from '../ui/virtual-list';
import type { Change } from './align';
import { COMPARED_LENGTH, type Compared } from './queries';

type Pair = AnswerOf<'diff'>['pairs'][number];
export type Sides = Record<'base' | 'next', TraceRef>;

const CHANGES: Record<Change, { label: string; icon: string; tone: string }> = {
  same: { label: 'The same in both', icon: 'blank', tone: 'neutral' },
  wording: { label: 'Worded differently', icon: 'circle-small-filled', tone: 'neutral' },
  arguments: { label: 'Called with other arguments', icon: 'diff-modified', tone: 'error' },
  result: { label: 'The same call, with another result', icon: 'diff-modified', tone: 'error' },
  added: { label: 'Only in the second trace', icon: 'diff-added', tone: 'neutral' },
  removed: { label: 'Only in the first trace', icon: 'diff-removed', tone: 'neutral' },
};

export function CutNote({ cut }: { cut: boolean }) {
  return cut ? (
    <p class="facts">Only {formatCount(COMPARED_LENGTH)} characters from the first difference on are shown.</p>
  ) : null;
}

function Part({ title, text }: { title: string; text: Compared }) {
  if (!text.base && !text.next) return null;
  return (
    <Fold key={text} summary={text.same ? `${title}: the same` : title} startOpen={!text.same}>
      <CutNote cut={text.cut} />
      <TextDiff by="line" before={text.base} after={text.next} />
    </Fold>
  );
}

function PairDetail({ sides, pair, isFirst }: { sides: Sides; pair: Pair; isFirst: boolean }) {
  const params = { ...sides, baseStep: pair.base?.id, nextStep: pair.next?.id };
  const query = useQuery('diffStep', params, { live: false, keep: true });
  const step = pair.next ?? pair.base;
  const link = (side: keyof Sides, which: string) =>
    pair[side] && (
      <Link to={{ ...resultRoute(sides[side].run, sides[side]), step: pair[side].id }}>
        Open step {pair[side].id} of the {which}
      </Link>
    );
  return (
    <section class="pair-detail" aria-label="Step difference">
      <div class="card-title">
        <strong class="clip">{step?.name}</strong>
        {isFirst && <Badge tone="error">first divergence</Badge>}
      </div>
      <div class="facts">
        <span>{CHANGES[pair.change].label}</span>
        {link('base', 'first')}
        {link('next', 'second')}
      </div>
      <Loaded query={query}>
        {({ input, output }) => (
          <>
            <Part title={step?.kind === 'tool' ? 'Arguments' : 'Input'} text={input} />
            <Part title={step?.kind === 'tool' ? 'Result' : 'Output'} text={output} />
          </>
        )}
      </Loaded>
    </section>
  );
}

const half = (step: StepRow | undefined) => (
  <span class={step ? 'half' : 'half absent'}>{step && <StepLabel step={step} />}</span>
);

export function AlignedSteps({ sides, pairs, divergence }: { sides: Sides; pairs: Pair[]; divergence: number }) {
  const [at, select] = useRemembered('pair', Math.max(0, divergence));
  const moveTo = (index: number) => pairs[index] && select(index);
  useKeys({
    j: () => moveTo(at + 1),
    k: () => moveTo(at - 1),
    n: () => moveTo(pairs.findIndex(({ change }, index) => index > at && change !== 'same')),
    p: () => moveTo(pairs.findLastIndex(({ change }, index) => index < at && change !== 'same')),
  });
  const row = ({ base, next, change }: Pair, index: number) => {
    const { icon, label, tone } = CHANGES[change];
    return (
      <span class={`pair ${change}${index === divergence ? ' divergence' : ''}`}>
        {half(base)}
        <Icon name={icon} tone={tone} label={index === divergence ? `First divergence: ${label}` : label} />
        {half(next)}
      </span>
    );
  };
  const pair = pairs[at];
  return (
    <div class="aligned">
      <VirtualList
        label="Aligned steps"
        items={pairs}
        rowHeight={24}
        row={row}
        selected={at}
        onSelect={(_, index) => select(index)}
      />
      {pair && <PairDetail sides={sides} pair={pair} isFirst={at === divergence} />}
    </div>
  );
}
