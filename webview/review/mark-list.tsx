import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { MarkChange } from '../../core/insight/review/reviewed';
import type { Side } from '../../core/store/review-records';
import { groupBy } from '../../core/util/collections';
import { useInspection } from '../result/inspection';
import { EvidenceList } from '../result/verdicts/evidence';
import { formatScore } from '../result/verdicts/judging';
import { useKeys } from '../shell/use-keys';
import { Badge, Button } from '../ui/controls';
import { Section } from '../ui/page';
import { titleOf, wordFor } from './item-words';
import { NoteField } from './note-field';
import type { SheetItem } from './sheet';

export type Save = (marks: MarkChange[]) => Promise<boolean>;

const opposite = (side: Side): Side => (side === 'pass' ? 'fail' : 'pass');
const markOf = ({ evaluator, finding }: SheetItem, human: Side | null): MarkChange => ({ evaluator, finding, human });

/** With the judge's verdict in sight the choice is about it, and otherwise about the answer. */
function choicesFor(item: SheetItem): { name: string; key: string; side: Side }[] {
  const side = item.judge?.side;
  if (side) {
    return [
      { name: 'Agree', key: 'a', side },
      { name: 'Override', key: 'o', side: opposite(side) },
    ];
  }
  return [
    { name: wordFor(item, 'pass'), key: 'y', side: 'pass' },
    { name: wordFor(item, 'fail'), key: 'x', side: 'fail' },
  ];
}

function Opinion({ item, judge }: { item: SheetItem; judge: NonNullable<SheetItem['judge']> }) {
  const { side, word, score, reason, evidence } = judge;
  const said = side === null ? 'no verdict' : wordFor(item, side).toLowerCase();
  const isPlain = word === undefined || ['met', 'missed', 'contradicted'].includes(word);
  const detail = score !== null ? `score ${formatScore(score)}` : !isPlain && word.replaceAll('_', ' ');
  return (
    <>
      <p class="verbatim">
        <Badge tone={side ?? 'error'}>
          judge: {said}
          {detail && ` (${detail})`}
        </Badge>{' '}
        <span class="muted">{reason}</span>
      </p>
      <EvidenceList evidence={evidence} />
    </>
  );
}

interface MarkProps {
  item: SheetItem;
  current: boolean;
  onFocus: () => void;
  onChoose: (side: Side | null) => void;
  save: Save;
}

function Mark({ item, current, onFocus, onChoose, save }: MarkProps) {
  const { human, judge, note, required } = item;
  const { heading } = useInspection();
  const title = titleOf(item);
  const isOverride = human !== undefined && judge?.side === opposite(human);
  return (
    <li class="rv-mark" aria-label={title} aria-current={current} onFocusIn={onFocus} onPointerDown={onFocus}>
      <p class="verbatim">
        {title} {!required && <Badge title="The assertions above are what the queue asks for.">optional</Badge>}
      </p>
      {judge && <Opinion item={item} judge={judge} />}
      <div class="rv-line">
        <div class="segments">
          {choicesFor(item).map(({ name, key, side }) => (
            <Button key={side} pressed={human === side} onClick={() => onChoose(human === side ? null : side)}>
              {name}
              <kbd aria-hidden="true">{key.toUpperCase()}</kbd>
            </Button>
          ))}
        </div>
        {human && <Badge tone={human}>you: {wordFor(item, human).toLowerCase()}</Badge>}
      </div>
      {human && (isOverride || note) && (
        <NoteField
          label="Why"
          placeholder="Say why, for whoever mends the judge"
          isPrivate={heading.run.imported === true}
          saved={note}
          onSave={(why) => save([{ ...markOf(item, human), note: why }])}
        />
      )}
    </li>
  );
}

/** Each thing that the judge decided, with a cursor that moves on to the next as each is chosen. */
export function MarkList({ items, save }: { items: SheetItem[]; save: Save }) {
  const isOpen = ({ required, human }: SheetItem) => required && human === undefined;
  const [cursor, setCursor] = useState(Math.max(0, items.findIndex(isOpen)));
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => box.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' }),
    [cursor],
  );

  const choose = (at: number, side: Side | null) => {
    const next = items.findIndex((item, index) => index > at && isOpen(item));
    setCursor(side === null || next < 0 ? at : next);
    void save([markOf(items[at] as SheetItem, side)]);
  };
  const rest = items.flatMap((item) => (isOpen(item) && item.judge?.side ? markOf(item, item.judge.side) : []));
  const agreeWithRest = rest.length > 0 ? () => save(rest) : undefined;
  const choices = choicesFor(items[cursor] as SheetItem);
  useKeys({
    y: () => choose(cursor, 'pass'),
    x: () => choose(cursor, 'fail'),
    ...Object.fromEntries(choices.map(({ key, side }) => [key, () => choose(cursor, side)])),
    u: () => items[cursor]?.human && choose(cursor, null),
    g: agreeWithRest,
    W: () => {
      const passed = [...(box.current?.querySelectorAll('li') ?? [])].slice(0, cursor + 1);
      passed
        .flatMap((row) => row.querySelector('textarea') ?? [])
        .at(-1)
        ?.focus();
    },
    ArrowDown: () => setCursor(Math.min(items.length - 1, cursor + 1)),
    ArrowUp: () => setCursor(Math.max(0, cursor - 1)),
  });

  const agreeButton = agreeWithRest && (
    <Button icon="check-all" label="Agree with all that are left" shortcut="G" onClick={agreeWithRest} />
  );
  return (
    <div class="section" ref={box}>
      {[...groupBy(items.entries(), ([, { evaluator }]) => evaluator)].map(([evaluator, own], place) => (
        <Section title={evaluator} actions={place === 0 && agreeButton}>
          <ul class="rv-marks">
            {own.map(([at, item]) => (
              <Mark
                key={at}
                item={item}
                current={at === cursor}
                onFocus={() => setCursor(at)}
                onChoose={(side) => choose(at, side)}
                save={save}
              />
            ))}
          </ul>
        </Section>
      ))}
    </div>
  );
}
