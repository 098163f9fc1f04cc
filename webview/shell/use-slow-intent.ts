import { useState } from 'preact/hooks';
import type { Intent } from '../protocol/intents';
import { intend } from './connection';

/** For an intent that may wait on a model: asking again meanwhile must not do the work twice. */
export function useSlowIntent(intent: Intent): { busy: boolean; start: () => Promise<void> } {
  const [busy, setBusy] = useState(false);
  const start = async () => {
    if (busy) return;
    setBusy(true);
    await intend(intent);
    setBusy(false);
  };
  return { busy, start };
}
