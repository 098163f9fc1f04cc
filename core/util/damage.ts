import { codeOf, UserError } from './errors';

/** For a read that can do without a damaged run, which is reported where it is opened. */
export function skippingDamage<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError || codeOf(error) !== undefined) return undefined;
    throw error;
  }
}
