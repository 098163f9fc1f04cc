import { InvalidArgumentError } from 'commander';

/** Parsers for option values. */

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

/** A share from 0 to 1, written as 0.9 or 90%. */
export function share(text: string): number {
  const value = text.endsWith('%') ? Number(`${text.slice(0, -1)}e-2`) : Number(text);
  if (text.trim() === '' || !(value >= 0 && value <= 1)) {
    throw new InvalidArgumentError('Write a share from 0 to 1, such as 0.9, or a percentage, such as 90%.');
  }
  return value;
}

/** Lets an option be given more than once. */
export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
