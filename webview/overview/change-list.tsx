import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { CHANGE_KINDS, type Change, type Comparison } from '../../core/insight/compare';
import { formatWhy } from '../../core/insight/wording';
import { groupBy } from '../../core/util/collections';
import { refOf, resultRoute, type Route } from '../protocol/routes';
import { go, useRemembered } from '../shell/navigation';
import { Badge } from '../ui/controls';
import { Icon, StatusIcon } from '../ui/icon';
import { Empty } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { VirtualList } from '../ui/virtual-list';
import { ListRow, ROW_HEIGHT } from './list-row';

function routeOf(change: Change, { base, next }: Comparison): Route {
  const { before, after } = change;
  if (before && after) return { page: 'diff', base: refOf(base.id, before), next: refOf(next.id, after) };
  return resultRoute(after ? next.id : base.id, change);
}

/** The results that differ, by kind. With `trait`, only that trait's. */
export function ChangeList({ comparison, trait }: { comparison: Comparison; trait?: string }) {
  const [chosen, choose] = useRemembered<string>('kind', 'regressed');
  const [selected, setSelected] = useRemembered('selected', -1);
  const byKind = useMemo(
    () => [
      ...groupBy(
        comparison.changes.filter(({ traits }) => trait === undefined || traits.includes(trait)),
        ({ kind }) => kind,
      ),
    ],
    [comparison, trait],
  );
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (selected >= 0 || trait !== undefined) box.current?.querySelector<HTMLElement>('.virtual-list')?.focus();
  }, [trait]);

  const group = byKind.find(([kind]) => kind === chosen) ?? byKind[0];
  if (!group) return <Empty icon="check-all" title="No result changed" />;
  const [kind, changes] = group;
  return (
    <div ref={box}>
      <Tabs
        label="Kind of change"
        tabs={byKind.map(([id, own]) => ({ id, title: CHANGE_KINDS[id].label, count: own.length }))}
        current={kind}
        onChange={(id) => {
          choose(id);
          setSelected(-1);
        }}
      >
        <p class="ov-note">{CHANGE_KINDS[kind].meaning}.</p>
        <VirtualList
          key={JSON.stringify([kind, trait])}
          label={`${CHANGE_KINDS[kind].label} results`}
          items={changes}
          rowHeight={ROW_HEIGHT}
          row={(change) => <ChangeRow change={change} />}
          selected={Math.min(selected, changes.length - 1)}
          onSelect={(_, index) => setSelected(index)}
          onOpen={(change) => go(routeOf(change, comparison))}
        />
      </Tabs>
    </div>
  );
}

function ChangeRow({ change }: { change: Change }) {
  const { kind, case: id, config, before, after } = change;
  const outcome = after ?? before;
  return (
    <ListRow tooltip={before && after ? 'Open the trace diff' : undefined} detail={formatWhy(change)}>
      {outcome && <StatusIcon status={outcome.status} />}
      <span class="clip">{id}</span>
      {config !== null && <Badge>{config}</Badge>}
      {before && after && (
        <span class="ov-measures muted">
          {(kind === 'edited' || kind === 'undecided') && (
            <>
              was <StatusIcon status={before.status} />
            </>
          )}
          <Icon name="diff" />
        </span>
      )}
    </ListRow>
  );
}
