import type { Grading } from '../evaluators/grading';
import { fingerprint } from '../system/fingerprint';
import type { Inputs } from './suite';

export function inputsFingerprint(inputs: Inputs): string {
  return fingerprint(inputs);
}

/** Covers what a case demands. Lines may move, and the judge has a fingerprint of its own. */
export function gradingFingerprint({ checks, assertions, evaluators, tools }: Grading): string {
  return fingerprint([
    checks.map(({ key, options }) => [key, options]),
    assertions.map(({ text, forbidden }) => [text, forbidden]),
    evaluators.map(({ key, options }) => [key, options]),
    checks.some(({ key }) => key === 'valid_args') ? tools : null,
  ]);
}
