import type { Run } from '../store/records';
import { tally, type Summary } from '../trace/status';
import { countCases } from './results';
import { DIMENSIONS, groupByEach } from './slices';

export interface CoverageCell {
  /** Null for the cases that have none. */
  distractor: string | null;
  cases: number;
  summary: Summary;
}

/** Traits against distractors. It lists the declared ones too, since the gaps are the point. */
export interface Coverage {
  distractors: string[];
  /** Those that only cases with no trait have, and so are in no row. */
  offGrid: string[];
  /** A row has cells only where it has cases. */
  rows: { trait: string; cells: CoverageCell[] }[];
}

/** Null where no case names a trait. */
export function coverageOf({ header, results }: Run): Coverage | null {
  const byTrait = groupByEach(results, DIMENSIONS.trait);
  if (byTrait.size === 0) return null;
  const withDeclared = (kind: 'traits' | 'distractors', used: Map<string, unknown>) => [
    ...new Set([...used.keys(), ...header.suites.flatMap((suite) => Object.keys(suite[kind]))]),
  ];
  const rows = withDeclared('traits', byTrait).map((trait) => {
    const members = byTrait.get(trait) ?? [];
    const plain = members.filter(({ distractors }) => distractors.length === 0);
    const groups = [[null, plain] as const, ...groupByEach(members, DIMENSIONS.distractor)];
    const cells = groups
      .filter(([, own]) => own.length > 0)
      .map(([distractor, own]) => ({ distractor, cases: countCases(own), summary: tally(own) }));
    return { trait, cells };
  });
  const byDistractor = groupByEach(results, DIMENSIONS.distractor);
  const offGrid = [...byDistractor].flatMap(([name, own]) => (own.some(({ traits }) => traits.length > 0) ? [] : name));
  return { distractors: withDeclared('distractors', byDistractor), offGrid, rows };
}

/** The declared names that no case has. */
export function gapsOf({ rows, distractors, offGrid }: Coverage): Record<'traits' | 'distractors', string[]> {
  const used = new Set(rows.flatMap(({ cells }) => cells.map(({ distractor }) => distractor)));
  return {
    traits: rows.filter(({ cells }) => cells.length === 0).map(({ trait }) => trait),
    distractors: distractors.filter((name) => !used.has(name) && !offGrid.includes(name)),
  };
}
