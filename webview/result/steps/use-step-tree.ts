import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { useRemembered } from '../../shell/navigation';
import type { StepRow } from '../data/outline';
import { slowSteps } from '../data/shares';
import { useInspection } from '../inspection';
import { useSearch } from '../search';
import { ancestorsOf, treeOf } from './tree';

export const FILTERS = [
  { value: 'all', label: 'All steps' },
  { value: 'problems', label: 'Problems' },
  { value: 'tool', label: 'Tool calls' },
  { value: 'llm', label: 'Model calls' },
  { value: 'retrieval', label: 'Retrievals' },
] as const;
type Filter = (typeof FILTERS)[number]['value'];

/** Which steps the user has chosen to see, as the rows of a tree. */
export function useStepTree() {
  const { rows, flags, citations, pointed } = useInspection();
  const search = useSearch();
  const [filter, setFilter] = useRemembered<Filter>('filter', 'all');
  const [showPlumbing, setShowPlumbing] = useRemembered('plumbing', false);
  const [collapsed, setCollapsed] = useState<ReadonlySet<number>>(new Set());
  const found = search.found?.steps;

  const flagged = useMemo(
    () => new Map(flags.flatMap(({ evidence, title }) => evidence.map(({ step }) => [step, title]))),
    [flags],
  );
  const isBlamed = ({ id }: StepRow) => citations.get(id)?.some(({ status }) => status === 'fail') ?? false;
  const isProblem = (step: StepRow) => step.failed === true || flagged.has(step.id) || isBlamed(step);
  // Plumbing is folded only where it has no story to tell: it worked, was quick, and no verdict cites it.
  const slow = useMemo(() => slowSteps(rows), [rows]);
  const isPlumbing = ({ id, kind, failed }: StepRow) =>
    kind === 'other' && !failed && !slow.has(id) && !citations.has(id);
  // A trace with nothing but plumbing has nothing to fold it around.
  const plumbing = useMemo(() => (rows.every(isPlumbing) ? 0 : rows.filter(isPlumbing).length), [rows]);

  const tree = useMemo(() => {
    const matches = found && new Set(found);
    const kept = (step: StepRow) => {
      if (matches && !matches.has(step.id)) return false;
      if (filter !== 'all') return filter === 'problems' ? isProblem(step) : step.kind === filter;
      return matches !== undefined || showPlumbing || plumbing === 0 || !isPlumbing(step);
    };
    return treeOf(rows, kept, matches ? new Set() : collapsed);
  }, [rows, found, filter, showPlumbing, collapsed, flagged]);

  // Evidence is always reached, whatever was hiding it.
  useLayoutEffect(() => {
    const id = pointed?.step;
    if (id === undefined || tree.some(({ step }) => step.id === id)) return;
    const ancestors = ancestorsOf(rows, id);
    const row = rows[id - 1];
    setCollapsed(new Set([...collapsed].filter((each) => !ancestors.has(each))));
    setFilter('all');
    if (row && isPlumbing(row)) setShowPlumbing(true);
  }, [pointed]);

  const toggle = (id: number) => {
    const next = new Set(collapsed);
    if (!next.delete(id)) next.add(id);
    setCollapsed(next);
  };
  const choices = { search, filter, setFilter, showPlumbing, setShowPlumbing };
  return { ...choices, tree, plumbing, toggle, flagged, isBlamed, isProblem };
}
