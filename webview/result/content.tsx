import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatCount } from '../../core/util/format';
import { asText } from '../../core/util/json';
import { WINDOW_LENGTH, type Excerpt } from '../content/excerpt';
import { Highlight } from '../content/marked';
import { holds, patternOf, type Sought } from '../content/sought';
import { unpacked } from '../content/unpacked';
import { PlainText, Value, type Reading } from '../content/value';
import { useQuery } from '../shell/use-query';
import { Clamp } from '../ui/clamp';
import { Button } from '../ui/controls';
import { Loaded } from '../ui/states';
import type { Place } from './data/places';
import { useInspection } from './inspection';

interface ContentProps {
  title: ComponentChildren;
  place: Place;
  reading: Reading;
  /** Its start, where that came with something else. Otherwise it is fetched. */
  excerpt?: Excerpt;
  sought?: Sought;
  /** Scrolls to the highlight whenever this changes. */
  scrollOn?: object;
  /** Cuts it off at this many lines until asked. */
  lines?: number;
}

function Pager({ offset, total, onMove }: { offset: number; total: number; onMove: (offset: number) => void }) {
  const end = Math.min(total, offset + WINDOW_LENGTH);
  const move = (icon: string, label: string, to: number, disabled: boolean) => (
    <Button icon={icon} label={label} disabled={disabled} onClick={() => onMove(Math.max(0, to))} />
  );
  return (
    <div class="toolbar facts">
      Characters {formatCount(offset + 1)} to {formatCount(end)} of {formatCount(total)}
      <div class="actions">
        {move('chevron-left', 'Previous part', offset - WINDOW_LENGTH, offset === 0)}
        {move('chevron-right', 'Next part', end, end === total)}
        {move('fold-down', 'Last part', total - WINDOW_LENGTH, end === total)}
      </div>
    </div>
  );
}

function CopyButton({ text, label = 'Copy' }: { text: () => string; label?: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1200);
  };
  return <Button icon={copied ? 'check' : 'copy'} label={label} onClick={copy} />;
}

/** One input, output, message or log: formatted or as stored, highlighted, and in parts where it is large. */
export function Content({ title, place, reading, excerpt, sought, scrollOn, lines }: ContentProps) {
  const { ref } = useInspection();
  const box = useRef<HTMLDivElement>(null);
  const [offset, setOffset] = useState<number>();
  const [rawChosen, chooseRaw] = useState<boolean>();
  const pattern = useMemo(() => sought && patternOf(sought), [sought?.text, sought?.exact]);

  const needed = !excerpt || (excerpt.window && (offset !== undefined || sought));
  const fetched = useQuery('content', needed ? { ref, place, offset, sought } : undefined, { live: false, keep: true });
  const shown = fetched.value ?? excerpt;
  const text = useMemo(() => asText(shown?.value), [shown]);
  // A quote that runs across JSON's punctuation exists only in the stored text.
  const onlyInRaw = shown && pattern && holds(text, pattern) && !holds(unpacked(shown.value), pattern);
  const raw = shown?.window !== undefined || (rawChosen ?? onlyInRaw ?? false);
  const indented = () => (typeof shown?.value === 'string' ? text : JSON.stringify(shown?.value, null, 2));

  useLayoutEffect(() => {
    setOffset(undefined);
    chooseRaw(undefined);
  }, [pattern]);
  useLayoutEffect(() => {
    if (scrollOn) box.current?.querySelector('mark')?.scrollIntoView({ block: 'nearest' });
  }, [scrollOn, shown, pattern, raw]);

  const body = (
    <Loaded query={{ value: shown, error: fetched.error }}>
      {({ value }) =>
        raw ? <PlainText text={onlyInRaw ? text : indented()} /> : <Value value={value} reading={reading} />
      }
    </Loaded>
  );
  return (
    <div class="content" ref={box}>
      <div class="section-title">
        <h3>{title}</h3>
        <div class="actions">
          {!shown?.window && (
            <Button icon="code" label="Show as stored" pressed={raw} onClick={() => chooseRaw(!raw)} />
          )}
          <CopyButton text={indented} label={shown?.window ? 'Copy this part' : 'Copy'} />
        </div>
      </div>
      {shown?.window && <Pager {...shown.window} onMove={setOffset} />}
      <Highlight.Provider value={pattern}>{lines ? <Clamp lines={lines}>{body}</Clamp> : body}</Highlight.Provider>
    </div>
  );
}

export const quoted = (quote: string | undefined): Sought | undefined =>
  quote ? { text: quote, exact: true } : undefined;
