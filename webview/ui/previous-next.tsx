import { Button } from './controls';

interface Props<Place> {
  noun: string;
  among: { previous?: Place; next?: Place };
  moveTo: (place: Place | undefined) => void;
}

/** The buttons for a page's P and N keys. */
export function PreviousNext<Place>({ noun, among: { previous, next }, moveTo }: Props<Place>) {
  return (
    <>
      <Button
        icon="arrow-up"
        label={`Previous ${noun}`}
        shortcut="P"
        disabled={!previous}
        onClick={() => moveTo(previous)}
      />
      <Button icon="arrow-down" label={`Next ${noun}`} shortcut="N" disabled={!next} onClick={() => moveTo(next)} />
    </>
  );
}
