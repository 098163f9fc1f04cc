import { diffLines, diffWordsWithSpace } from 'diff';
import { useMemo } from 'preact/hooks';

/** Past this many edits two texts have little in common, and comparing them takes quadratic time. */
const LIMIT = { maxEditLength: 1000 };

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
    changes.map(({ value, added, removed }) => {
      if (!added && !removed) return value;
      return (Changed === 'ins') === added ? <Changed>{value}</Changed> : null;
    });
  return (
    <div class="word-diff">
      <p class="verbatim before">{side('del')}</p>
      <p class="verbatim after">{side('ins')}</p>
    </div>
  );
}
