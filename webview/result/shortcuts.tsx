import { useLayoutEffect, useRef } from 'preact/hooks';
import { TRIAGE_SHORTCUTS } from '../review/shortcuts';
import { Button } from '../ui/controls';
import { Section } from '../ui/page';

const SHORTCUTS = [
  ['J K', 'Next or previous step'],
  ['← →', 'Fold or unfold a step in the tree'],
  ['E', 'Next step with a problem'],
  ['/', 'Search the steps'],
  ['N P', 'Next or previous failure in the run'],
  ['] [', 'Next or previous attempt'],
  ['M', 'Next matrix entry'],
  ['1 2 3 4 5', 'Switch between the tabs'],
  ['D', 'Diff with the last pass'],
  ['O', "Open the case's YAML"],
  ['R', 'Review the judge'],
  ...TRIAGE_SHORTCUTS,
  ['C', 'Make a case of an imported trace'],
  ['Backspace', 'Back'],
] as const;

type Keys = readonly (readonly [keys: string, action: string])[];

export function Shortcuts({ keys: listed = SHORTCUTS, onClose }: { keys?: Keys; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="shortcuts" aria-label="Keyboard shortcuts" onClose={onClose}>
      <Section title="Keys" actions={<Button icon="close" label="Close" onClick={() => dialog.current?.close()} />}>
        <dl class="pairs">
          {listed.map(([keys, action]) => [
            <dt>
              {keys.split(' ').map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dt>,
            <dd>{action}</dd>,
          ])}
        </dl>
      </Section>
    </dialog>
  );
}
