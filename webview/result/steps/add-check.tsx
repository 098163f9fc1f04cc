import { useState } from 'preact/hooks';
import type { CheckKind } from '../../../core/draft/from-call';
import { isObject } from '../../../core/util/json';
import type { AnswerOf } from '../../protocol/queries';
import { intend } from '../../shell/connection';
import { Button } from '../../ui/controls';
import { useInspection } from '../inspection';

const CHECKS: Record<CheckKind, [text: string, meaning: string]> = {
  called: ['Must call', 'it fails unless this tool is called'],
  called_with: ['Must call with these arguments', 'it fails unless a call has these arguments'],
  not_called: ['Must not call', 'it fails if this tool is asked for, even where the call is refused'],
  not_succeeded: ['Must not succeed', 'it fails if a call to this tool works, and passes if it is refused'],
  not_returned: [
    'Must not return this',
    'it fails if a call to this tool has this result, or the fields that you pick',
  ],
};

export function AddCheck({ step }: { step: AnswerOf<'step'> }) {
  const { ref } = useInspection();
  const args = step.input?.value;
  const [added, setAdded] = useState<string>();
  const button = (check: CheckKind) => {
    const [text, meaning] = CHECKS[check];
    const add = async () => (await intend({ kind: 'addCheck', ref, step: step.id, check })) && setAdded(text);
    return (
      <Button label={`Add to the case's YAML: ${meaning}`} onClick={add}>
        {text}
      </Button>
    );
  };
  return (
    <div class="add-check" role="group" aria-label="Add a check">
      <span class="muted">Add a check:</span>
      {button('called')}
      {isObject(args) && Object.keys(args).length > 0 && button('called_with')}
      {button('not_called')}
      {step.status === 'ok' && !step.failed && button('not_succeeded')}
      {step.status === 'unknown' && step.output && !step.failed && button('not_returned')}
      {added && (
        <p class="muted" role="status">
          Added “{added}” to the YAML, where its verdict shows. It shows here once the case is run again.
        </p>
      )}
    </div>
  );
}
