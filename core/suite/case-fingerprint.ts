import type { Grading } from '../evaluators/grading';
import { fingerprint } from '../system/fingerprint';
import type { Inputs } from './suite';

export function inputsFingerprint(inputs: Inputs): string {
  return fingerprint(inputs);
}

/** Covers what a case demands. Lines may move, and the judge has a fingerprint of its own. */
export function gradingFingerprint({ checks, assertions, evaluators, tools, prices }: Grading): string {
  const uses = (...keys: string[]) => [...checks, ...evaluators].some(({ key }) => keys.includes(key));
  const parts = [
    [
      checks.map(({ key, options }) => [key, options]),
      uses('valid_args', 'composite') ? tools : null,
      ...(uses('max_cost_usd', 'composite') ? [prices] : []),
    ],
    assertions.map(({ text, forbidden }) => [text, forbidden]),
    evaluators.map(({ key, options }) => [key, options]),
  ];
  return parts.map((part) => fingerprint(part).slice(0, 10)).join('-');
}

/** Covers what can change a judge's verdict, so not its key or its patience. */
export function judgeFingerprint({ judge }: Grading): string | undefined {
  const neutral = { api_key_env: null, headers: null, timeout_ms: null, max_retries: null };
  return judge && fingerprint({ ...judge, ...neutral });
}

/** Which parts differ between two grading fingerprints. */
export function gradingChanges(before: string, after: string): Record<'checks' | 'assertions' | 'evaluators', boolean> {
  const differs = (part: number) => before.split('-')[part] !== after.split('-')[part];
  return { checks: differs(0), assertions: differs(1), evaluators: differs(2) };
}
