/**
 * Where a vote of `total` samples stands, given the scores so far. The median is fixed once no score of the other
 * samples could move it. Until then, `needed` is the fewest further scores that could fix it.
 */
function standing(scores: readonly number[], total: number): { median?: number; needed: number } {
  const majority = (total + 1) / 2;
  let needed = majority;
  for (const candidate of scores) {
    const atMost = scores.filter((score) => score <= candidate).length;
    const atLeast = scores.filter((score) => score >= candidate).length;
    const short = majority - Math.min(atMost, atLeast);
    if (short <= 0) return { median: candidate, needed: 0 };
    needed = Math.min(needed, short);
  }
  return { needed };
}

/** Draws at once the samples that are certainly needed, and no more once the median is fixed or out of reach. */
export async function takeVote<Sample extends { score: number | null }>(
  total: number,
  draw: (index: number) => Promise<Sample>,
): Promise<{ median?: number; samples: Sample[] }> {
  const samples: Sample[] = [];
  for (;;) {
    const scores = samples.flatMap(({ score }) => score ?? []);
    const { median, needed } = standing(scores, total);
    if (median !== undefined || needed > total - samples.length) return { median, samples };
    samples.push(...(await Promise.all(Array.from({ length: needed }, (_, index) => draw(samples.length + index)))));
  }
}
