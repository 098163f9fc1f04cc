import { useLayoutEffect, useMemo } from 'preact/hooks';
import { formatCount, plural } from '../../../core/util/format';
import { Highlight } from '../../content/marked';
import { patternOf } from '../../content/sought';
import { useKeys } from '../../shell/use-keys';
import { Button, Select } from '../../ui/controls';
import { Empty } from '../../ui/states';
import { VirtualList } from '../../ui/virtual-list';
import { useInspection } from '../inspection';
import { FoundElsewhere, SearchBox } from '../search';
import { StepDetail } from './step-detail';
import { StepLine } from './step-line';
import type { TreeRow } from './tree';
import { FILTERS, useStepTree } from './use-step-tree';
import { spanOf, TimeAxis } from './waterfall';

const BLIND_SPOTS = {
  retrievals: 'Retrievals are not recorded.',
  model_calls: 'Model calls are not recorded.',
  tool_status: "A tool's failure shows only if its result says so.",
};

export function Steps() {
  const { rows, digest, step: selectedId, selectStep } = useInspection();
  const { tree, search, filter, toggle, ...shown } = useStepTree();
  const { sought } = search;
  const span = useMemo(() => spanOf(rows), [rows]);
  const nested = useMemo(() => tree.some(({ expanded }) => expanded !== undefined), [tree]);
  const at = tree.findIndex(({ step }) => step.id === selectedId);
  const select = (row: TreeRow | undefined) => row && selectStep(row.step.id);

  const isNarrowed = sought !== undefined || filter !== 'all';
  useLayoutEffect(() => void (isNarrowed && at < 0 && select(tree[0])), [tree]);

  const nextProblem = () => {
    const problems = tree.map((row, index) => ({ row, index })).filter(({ row }) => shown.isProblem(row.step));
    select((problems.find(({ index }) => index > at) ?? problems[0])?.row);
  };
  useKeys({
    j: () => select(tree[at + 1]),
    k: () => select(tree[at - 1]),
    e: nextProblem,
  });
  const onSearchKey = ({ key, shiftKey }: KeyboardEvent) => {
    if (key === 'Enter') select(tree.at((at + (shiftKey ? -1 : 1)) % tree.length));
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

  const blindSpots = digest.blind_to?.map((spot) => BLIND_SPOTS[spot]).join(' ');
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
          <SearchBox label="Search steps" search={search} onKeyDown={onSearchKey} />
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
        <FoundElsewhere search={search} />
        {span && tree.length > 0 && <TimeAxis span={span} />}
        {tree.length === 0 && <Empty icon="search" title="No step matches" />}
        <Highlight.Provider value={useMemo(() => sought && patternOf(sought), [sought])}>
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
        {blindSpots && <p class="facts blind-spots">{blindSpots}</p>}
      </div>
      {selectedId !== undefined && tree.length > 0 && <StepDetail id={selectedId} search={sought} />}
    </div>
  );
}
