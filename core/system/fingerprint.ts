import { hash } from 'node:crypto';
import { canonicalJson } from '../util/json';

/** A short digest that is equal for equal values, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  return hash('sha256', canonicalJson(value)).slice(0, 16);
}
