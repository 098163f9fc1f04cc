import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatCount, plural } from '../../../core/util/format';
import { Highlight } from '../../content/marked';
import { patternOf } from '../../content/sought';
import { useRemembered } from '../../shell/navigation';
import { useKeys } from '../../shell/use-keys';
import { useQuery } from '../../shell/use-query';
import { Button, Select } from '../../ui/controls';
import { Empty } from '../../ui/states';
import { VirtualList } from '../../ui/virtual-list';
import type { StepRow } from '../data/outline';
import { useInspection } from '../inspection';
import { StepDetail } from './step-detail';
import { spanOf, StepLine } from './step-line';
import { ancestorsOf, treeOf, type TreeRow } from './tree';

const FILTERS = [
  { value: 'all', label: 'All steps' },
  { value: 'problems', label: 'Problems' },
  { value: 'tool', label: 'Tool calls' },
  { value: 'llm', label: 'Model calls' },
  { value: 'retrieval', label: 'Retrievals' },
] as const;
type Filter = (typeof FILTERS)[number]['value'];

/** Which steps the user has chosen to see, as the rows of a tree. */
function useStepTree() {
  const { ref, rows, flags, citations, pointed } = useInspection();
  const [text, setText] = useRemembered('search', '');
  const [filter, setFilter] = useRemembered<Filter>('filter', 'all');
  const [showPlumbing, setShowPlumbing] = useRemembered('plumbing', false);
  const [collapsed, setCollapsed] = useState<ReadonlySet<number>>(new Set());
  const found = useQuery('search', text ? { ref, text } : undefined, { live: false, keep: true }).value;

  const flagged = useMemo(
    () => new Map(flags.flatMap(({ evidence, title }) => evidence.map(({ step }) => [step, title]))),
    [flags],
  );
  const isBlamed = ({ id }: StepRow) => citations.get(id)?.some(({ status }) => status === 'fail') ?? false;
  const isProblem = (step: StepRow) => step.failed === true || flagged.has(step.id) || isBlamed(step);
  const isPlumbing = (step: StepRow) => step.kind === 'other' && !step.failed && !citations.has(step.id);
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
    setText('');
    setFilter('all');
    if (row && isPlumbing(row)) setShowPlumbing(true);
  }, [pointed]);

  const toggle = (id: number) => {
    const next = new Set(collapsed);
    if (!next.delete(id)) next.add(id);
    setCollapsed(next);
  };
  const choices = { text, setText, filter, setFilter, showPlumbing, setShowPlumbing };
  return { ...choices, tree, plumbing, toggle, flagged, isBlamed, isProblem };
}

export function Steps() {
  const { rows, digest, step: selectedId, selectStep } = useInspection();
  const { tree, text, filter, toggle, ...shown } = useStepTree();
  const searchBox = useRef<HTMLInputElement>(null);
  const span = useMemo(() => spanOf(rows), [rows]);
  const nested = useMemo(() => tree.some(({ expanded }) => expanded !== undefined), [tree]);
  const search = useMemo(() => (text ? { text, exact: false } : undefined), [text]);
  const at = tree.findIndex(({ step }) => step.id === selectedId);
  const select = (row: TreeRow | undefined) => row && selectStep(row.step.id);

  const isNarrowed = text !== '' || filter !== 'all';
  useLayoutEffect(() => void (isNarrowed && at < 0 && select(tree[0])), [tree]);

  const nextProblem = () => {
    const problems = tree.map((row, index) => ({ row, index })).filter(({ row }) => shown.isProblem(row.step));
    select((problems.find(({ index }) => index > at) ?? problems[0])?.row);
  };
  useKeys({
    '/': () => searchBox.current?.select(),
    j: () => select(tree[at + 1]),
    k: () => select(tree[at - 1]),
    e: nextProblem,
  });
  const onSearchKey = ({ key, shiftKey }: KeyboardEvent) => {
    if (key === 'Enter') select(tree.at((at + (shiftKey ? -1 : 1)) % tree.length));
    if (key === 'Escape') shown.setText('');
    if (key === 'Escape' || key === 'ArrowDown') document.querySelector<HTMLElement>('[role=tree]')?.focus();
  };
  const onTreeKey = (event: KeyboardEvent) => {
    const row = tree[at];
    if (!row || (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight')) return;
    event.preventDefault();
    const opening = event.key === 'ArrowRight';
    if (row.expanded === !opening) toggle(row.step.id);
    else if (opening && row.expanded) select(tree[at + 1]);
    else if (!opening && row.parent !== undefined) selectStep(row.parent);
  };

  const line = (row: TreeRow, index: number) => (
    <StepLine
      {...{ row, span, nested }}
      startsTurn={digest.turns > 1 && row.step.turn !== undefined && row.step.turn !== tree[index - 1]?.step.turn}
      blamed={shown.isBlamed(row.step)}
      flag={shown.flagged.get(row.step.id)}
      onToggle={() => toggle(row.step.id)}
    />
  );
  return (
    <div class="steps">
      <div class="step-list" style={{ '--digits': `${String(digest.stepCount).length}ch` }}>
        <div class="toolbar">
          <input
            ref={searchBox}
            class="field"
            type="search"
            aria-label="Search steps"
            placeholder="Search steps ( / )"
            value={text}
            onInput={(event) => shown.setText(event.currentTarget.value)}
            onKeyDown={onSearchKey}
          />
          <span class="facts numeric" role="status">
            {isNarrowed && `${formatCount(tree.length)} of ${formatCount(digest.stepCount)}`}
          </span>
          <Select label="Filter steps" options={FILTERS} value={filter} onChange={shown.setFilter} />
          {shown.plumbing > 0 && (
            <Button
              label={`Show ${plural(shown.plumbing, 'plumbing step')}`}
              pressed={shown.showPlumbing}
              onClick={() => shown.setShowPlumbing(!shown.showPlumbing)}
            >
              Plumbing <span class="muted">{formatCount(shown.plumbing)}</span>
            </Button>
          )}
        </div>
        {tree.length === 0 && <Empty icon="search" title="No step matches" />}
        <Highlight.Provider value={useMemo(() => search && patternOf(search), [search])}>
          <VirtualList
            label="Steps"
            items={tree}
            rowHeight={24}
            row={line}
            selected={at}
            onSelect={select}
            onKeyDown={onTreeKey}
            treeItem={({ depth, expanded, position, siblings }) => ({
              'aria-level': depth + 1,
              'aria-expanded': expanded,
              'aria-posinset': position,
              'aria-setsize': siblings,
            })}
          />
        </Highlight.Provider>
      </div>
      {selectedId !== undefined && tree.length > 0 && <StepDetail id={selectedId} search={search} />}
    </div>
  );
}
