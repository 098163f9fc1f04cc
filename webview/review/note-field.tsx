import type { Ref } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LONGEST_NOTE } from '../../core/insight/review/reviewed';

interface NoteFieldProps {
  label: string;
  placeholder: string;
  /** It is about a production trace, whose own text is not committed. */
  isPrivate: boolean;
  saved: string | undefined;
  onSave: (note: string) => Promise<boolean>;
  field?: Ref<HTMLTextAreaElement>;
}

/** Saves on Enter and on leaving. What is being typed outlasts a refresh of the page, and a save that failed. */
export function NoteField({ label, placeholder, isPrivate, saved = '', onSave, field }: NoteFieldProps) {
  const [draft, setDraft] = useState<string>();
  const unsaved = useRef<string | undefined>(undefined);
  const save = async () => {
    const note = unsaved.current;
    unsaved.current = undefined;
    if (note === undefined) return;
    if (note.trim() === saved) setDraft(undefined);
    else if (!(await onSave(note))) unsaved.current ??= note;
  };
  useLayoutEffect(() => void (unsaved.current === undefined && setDraft(undefined)), [saved]);
  // A run that ends can replace the page under the user's hands, which fires no blur.
  const latestSave = useRef(save);
  latestSave.current = save;
  useLayoutEffect(() => () => void latestSave.current(), []);

  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) => {
    if (event.isComposing || !(event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey))) return;
    event.preventDefault();
    if (event.key === 'Escape') setDraft((unsaved.current = undefined));
    event.currentTarget.blur();
  };
  return (
    <textarea
      ref={field}
      class="field rv-note"
      rows={1}
      aria-label={label}
      placeholder={isPrivate ? `${placeholder}. It is committed, so leave out personal details` : placeholder}
      maxLength={LONGEST_NOTE}
      value={draft ?? saved}
      onInput={(event) => setDraft((unsaved.current = event.currentTarget.value))}
      onKeyDown={onKeyDown}
      onBlur={() => void save()}
    />
  );
}
