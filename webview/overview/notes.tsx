import { Fold } from '../ui/page';
import { Pairs } from '../ui/pairs';
import { Notice } from '../ui/states';

/** What a reader has to know before trusting the figures below. */
export function Caveats({ caveats }: { caveats: readonly string[] }) {
  return caveats.map((caveat) => <Notice tone="error">{caveat}</Notice>);
}

/** Names the figures that cannot be known, and opens to say what each needs. */
export function UnknownFigures({ figures }: { figures: readonly { label: string; needs?: string }[] }) {
  if (figures.length === 0) return null;
  return (
    <div class="ov-note">
      <Fold summary={`Unknown: ${figures.map(({ label }) => label.toLowerCase()).join(', ')}`}>
        <Pairs pairs={Object.fromEntries(figures.map(({ label, needs }) => [label, needs && `Needs ${needs}`]))} />
      </Fold>
    </div>
  );
}
