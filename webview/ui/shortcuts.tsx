import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKeys } from '../shell/use-keys';
import { Button } from './controls';
import { Section } from './page';

type Keys = readonly (readonly [keys: string, action: string])[];

function Shortcuts({ listed, onClose }: { listed: Keys; onClose: () => void }) {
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

export function ShortcutsButton({ keys }: { keys: Keys }) {
  const [open, setOpen] = useState(false);
  useKeys({ '?': () => setOpen(true) });
  return (
    <>
      <Button icon="record-keys" label="Keyboard shortcuts" shortcut="?" onClick={() => setOpen(true)} />
      {open && <Shortcuts listed={keys} onClose={() => setOpen(false)} />}
    </>
  );
}
