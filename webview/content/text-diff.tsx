import { diffLines, diffWordsWithSpace, type Change } from 'diff';
import { useMemo } from 'preact/hooks';

/** Past this many edits two texts have little in common, and comparing them takes quadratic time. */
const LIMIT = { maxEditLength: 1000 };

type Part = Pick<Change, 'value' | 'added' | 'removed'>;

/** One side's text. The spaces between changed words count as changed, so that a phrase is marked as one. */
function stretchesOf(parts: Part[]): { text: string; changed: boolean }[] {
  const isChanged = (part: Part | undefined) => part !== undefined && (part.added || part.removed);
  const stretches: { text: string; changed: boolean }[] = [];
  for (const [index, part] of parts.entries()) {
    const last = stretches.at(-1);
    const changed = isChanged(part) || (part.value === ' ' && last?.changed === true && isChanged(parts[index + 1]));
    if (last?.changed === changed) last.text += part.value;
    else stretches.push({ text: part.value, changed });
  }
  return stretches;
}

/** What was taken out of `before` and put into `after`, by word for prose and by line for data. */
export function TextDiff({ before, after, by }: { before: string; after: string; by: 'word' | 'line' }) {
  const changes = useMemo(
    () =>
      (by === 'word'
        ? diffWordsWithSpace(before, after, LIMIT)
        : diffLines(before && `${before}\n`, after && `${after}\n`, LIMIT)) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ],
    [before, after, by],
  );
  if (by === 'line') {
    return (
      <pre class="line-diff">
        {changes.map(({ value, added, removed }) => {
          const Line = added ? 'ins' : removed ? 'del' : 'span';
          const lines = value.replace(/\n$/, '').split('\n');
          return lines.map((line) => <Line>{line || ' '}</Line>);
        })}
      </pre>
    );
  }
  // Each side reads as it was written. Interleaved, two rewordings would be a thicket.
  const side = (Changed: 'del' | 'ins') =>
    stretchesOf(changes.filter((change) => !change[Changed === 'ins' ? 'removed' : 'added'])).map(
      ({ text, changed }) => (changed ? <Changed>{text}</Changed> : text),
    );
  return (
    <div class="word-diff">
      <p class="verbatim before">{side('del')}</p>
      <p class="verbatim after">{side('ins')}</p>
    </div>
  );
}
