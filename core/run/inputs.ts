import type { Inputs } from '../suite/suite';

/** The inputs of a case in which the user says these things. */
export function inputsOf(turns: readonly string[]): Inputs {
  const [query] = turns;
  return turns.length === 1 && query !== undefined ? { query } : { turns: [...turns] };
}
