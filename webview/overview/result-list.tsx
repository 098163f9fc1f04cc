import { useRef } from 'preact/hooks';
import { formatFigure, type FigureKey } from '../../core/insight/figures';
import { WHOLE_RUN, type Cell, type Row, type View } from '../../core/insight/rows';
import { formatEntry, NOT_GRADED } from '../../core/insight/wording';
import { plural } from '../../core/util/format';
import { resultRoute } from '../protocol/routes';
import { useRemembered } from '../shell/navigation';
import { Badge } from '../ui/controls';
import { StatusIcon } from '../ui/icon';
import { Empty, Loaded } from '../ui/states';
import { VirtualList } from '../ui/virtual-list';
import { FilterBar } from './filter-bar';
import { ListRow, ROW_HEIGHT } from './list-row';
import { useListFocus } from './use-list-focus';
import { useRows } from './use-rows';

/** In pixels, as lists.css lays them out. */
const SIDE_BY_SIDE = { title: 32, answer: 88, minWidth: 170 };

/** With `start`, it is the point of its page and takes the focus. */
export function ResultList({ run, start }: { run: string; start?: View }) {
  const [view, setView] = useRemembered('view', start ?? WHOLE_RUN);
  const [selected, setSelected] = useRemembered('selected', start ? 0 : -1);
  const [column, setColumn] = useRemembered('column', 0);
  const { query, indices, rowAt, onRange } = useRows('rows', { run, ...view });
  const { total = 0, configs = [] } = query.value ?? {};
  const box = useRef<HTMLDivElement>(null);
  const { focusList, leaveFor } = useListFocus(box, { loaded: query.value !== undefined, atOnce: start !== undefined });

  const open = (cell: Cell | undefined) => cell && leaveFor(resultRoute(run, cell.key));
  const columnOf = (row: Row | undefined) => Math.min(column, (row?.cells.length ?? 1) - 1);
  const moveAcross = ({ key }: KeyboardEvent) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) setColumn(Math.max(0, columnOf(rowAt(selected)) + step));
  };
  const across = Math.max(1, Math.min(configs.length, Math.floor(innerWidth / SIDE_BY_SIDE.minWidth)));
  const caseHeight = SIDE_BY_SIDE.title + Math.ceil(configs.length / across) * SIDE_BY_SIDE.answer;

  const drawRow = (index: number) => {
    const row = rowAt(index);
    const { figure } = view.filter;
    if (!row) return null;
    if (!view.byCase) return row.cells.map((cell) => <ResultRow question={row.question} cell={cell} figure={figure} />);
    const choose = (at: number) => {
      setSelected(index);
      setColumn(at);
      open(row.cells[at]);
    };
    return (
      <CaseRow
        row={row}
        across={across}
        current={index === selected ? columnOf(row) : -1}
        figure={figure}
        onChoose={choose}
      />
    );
  };

  return (
    <div class="ov-results" ref={box}>
      <FilterBar
        view={view}
        configs={configs}
        count={query.value ? plural(total, view.byCase ? 'case' : 'result') : ''}
        onChange={(next) => {
          setView(next);
          setSelected(0);
        }}
        onLeave={focusList}
      />
      <Loaded query={query}>
        {() =>
          total === 0 ? (
            <Empty icon="filter" title="No results match" />
          ) : (
            <VirtualList
              key={JSON.stringify(view)}
              label="Results"
              items={indices}
              rowHeight={view.byCase ? caseHeight : ROW_HEIGHT}
              row={drawRow}
              selected={selected}
              onSelect={setSelected}
              onOpen={(index) => open(rowAt(index)?.cells[columnOf(rowAt(index))])}
              onKeyDown={moveAcross}
              onRange={onRange}
            />
          )
        }
      </Loaded>
    </div>
  );
}

export function Measures({
  cell: { turns, passes, attempts, flaky, value },
  figure,
}: {
  cell: Cell;
  figure?: FigureKey;
}) {
  return (
    <span class="ov-measures numeric">
      {turns > 1 && <span class="muted">{plural(turns, 'turn')}</span>}
      {flaky && <Badge tone="error">flaky</Badge>}
      {attempts > 1 && (
        <span class="muted" title={`${passes} of ${attempts} attempts passed`}>
          {passes}/{attempts}
        </span>
      )}
      {figure && value !== undefined && <span>{formatFigure(figure, value)}</span>}
    </span>
  );
}

function ResultRow({ question, cell, figure }: { question: string; cell: Cell; figure?: FigureKey }) {
  const { key, status, reason, answer } = cell;
  // Imported traces are often all ungraded, which says less than their answers do.
  const detail = (reason !== NOT_GRADED && reason) || answer || <i>No answer</i>;
  return (
    <ListRow tooltip={question} detail={detail}>
      <StatusIcon status={status} />
      <span class="clip">{key.case}</span>
      {key.config !== null && <Badge>{key.config}</Badge>}
      <span class="ov-question clip muted">{question}</span>
      <Measures cell={cell} figure={figure} />
    </ListRow>
  );
}

interface CaseRowProps {
  row: Row;
  /** Answers on one line. */
  across: number;
  /** The answer that Enter opens. */
  current: number;
  figure?: FigureKey;
  onChoose: (index: number) => void;
}

function CaseRow({ row: { question, cells }, across, current, figure, onChoose }: CaseRowProps) {
  return (
    <div class="ov-case" style={{ '--across': across }}>
      <div class="clip" title={question}>
        <strong>{cells[0]?.key.case}</strong> <span class="muted">{question}</span>
      </div>
      {cells.map((cell, index) => (
        <div
          class="ov-answer"
          aria-current={index === current}
          onClick={(event) => {
            event.stopPropagation();
            onChoose(index);
          }}
        >
          <div>
            <StatusIcon status={cell.status} />
            <span class="clip muted">{formatEntry(cell.key.config)}</span>
            <Measures cell={cell} figure={figure} />
          </div>
          <p title={cell.answer ?? undefined}>{cell.answer || <i class="muted">No answer</i>}</p>
          {cell.reason && (
            <span class={`clip tone-${cell.status}`} title={cell.reason}>
              {cell.reason}
            </span>
          )}
        </div>
      ))}
    </div>
  );
}
