interface Dated {
  created_at: string;
  ran_at?: string;
}

/** When a run's agent ran, which grading its traces again does not change. */
export const whenRan = ({ ran_at, created_at }: Dated) => ran_at ?? created_at;

/** One is a re-grade of the other, or both are of a third. */
export function haveSameTraces(a: Dated, b: Dated): boolean {
  return a.created_at !== b.created_at && whenRan(a) === whenRan(b);
}
