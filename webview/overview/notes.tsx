import { Notice } from '../ui/states';

/** What a reader has to know before trusting the figures below. */
export function Caveats({ caveats }: { caveats: readonly string[] }) {
  return caveats.map((caveat) => <Notice tone="error">{caveat}</Notice>);
}

/** Names the figures that cannot be known, each with the reason as its tooltip. */
export function UnknownFigures({ figures }: { figures: readonly { label: string; why: string }[] }) {
  if (figures.length === 0) return null;
  return (
    <p class="ov-note">
      Unknown:{' '}
      {figures.map(({ label, why }, index) => [index > 0 && ', ', <abbr title={why}>{label.toLowerCase()}</abbr>])}
    </p>
  );
}
