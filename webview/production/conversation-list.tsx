import { useRef } from 'preact/hooks';
import type { Conversation, ConversationFilter } from '../../core/insight/production/conversations';
import { SIGNALS } from '../../core/insight/production/signals';
import { plural } from '../../core/util/format';
import { ListRow, ROW_HEIGHT } from '../overview/list-row';
import { SearchBar } from '../overview/search-bar';
import { useListFocus } from '../overview/use-list-focus';
import { useRows } from '../overview/use-rows';
import { resultRoute, type RouteOf } from '../protocol/routes';
import { useRemembered } from '../shell/navigation';
import { Badge } from '../ui/controls';
import { StatusIcon } from '../ui/icon';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { VirtualList } from '../ui/virtual-list';

/** Signals of this weight or more are faults. The others are only hints. */
const GRAVE = 3;

function chipsOf({ signal, unfinished, liked, failedTool, failedBy }: ConversationFilter) {
  const texts = {
    signal: signal && SIGNALS[signal].label,
    unfinished: unfinished && 'Not completed',
    liked: liked && 'Thumbs up',
    failedTool: failedTool !== undefined && `Failed tool: ${failedTool}`,
    failedBy: failedBy && `Failed: ${failedBy.evaluator}`,
  };
  return Object.entries(texts).filter((chip): chip is [string, string] => Boolean(chip[1]));
}

function ConversationRow({ conversation }: { conversation: Conversation }) {
  const { status, question, answer, turns, signals } = conversation;
  const badges = signals.map((key) => (
    <Badge tone={SIGNALS[key].weight >= GRAVE ? 'fail' : 'neutral'}>{SIGNALS[key].label}</Badge>
  ));
  return (
    <ListRow tooltip={question} badges={badges} detail={answer || <i>No answer</i>}>
      <StatusIcon status={status} />
      <span class="clip">{question || conversation.case}</span>
      {turns > 1 && <span class="ov-measures muted">{plural(turns, 'turn')}</span>}
    </ListRow>
  );
}

/** With `start`, it is the point of its page and takes the focus. */
export function ConversationList({ run, start }: { run: string; start?: ConversationFilter }) {
  const [filter, setFilter] = useRemembered('filter', start ?? {});
  const [selected, setSelected] = useRemembered('selected', start ? 0 : -1);
  const { query, indices, rowAt, onRange } = useRows('conversations', { run, filter });
  const box = useRef<HTMLDivElement>(null);
  const { focusList, leaveFor } = useListFocus(box, { loaded: query.value !== undefined, atOnce: start !== undefined });
  const set = (change: ConversationFilter) => {
    setFilter({ ...filter, ...change });
    setSelected(0);
  };
  const open = (conversation?: Conversation) => conversation && leaveFor(resultRoute(run, conversation));
  const drawRow = (conversation?: Conversation) => conversation && <ConversationRow conversation={conversation} />;

  return (
    <div class="ov-results" ref={box}>
      <SearchBar
        label="Search ids, questions and answers"
        search={filter.search}
        count={query.value ? plural(indices.length, 'conversation') : ''}
        chips={chipsOf(filter)}
        onChange={set}
        onLeave={focusList}
      />
      <Loaded query={query}>
        {({ total }) =>
          total === 0 ? (
            <Empty icon="filter" title="No conversations match" />
          ) : (
            <VirtualList
              key={JSON.stringify(filter)}
              label="Conversations"
              items={indices}
              rowHeight={ROW_HEIGHT}
              row={(index) => drawRow(rowAt(index))}
              selected={selected}
              onSelect={setSelected}
              onOpen={(index) => open(rowAt(index))}
              onRange={onRange}
            />
          )
        }
      </Loaded>
    </div>
  );
}

/** The conversations behind a figure. */
export function ConversationsPage({ run, filter }: RouteOf<'conversations'>) {
  return (
    <Page title="Conversations">
      <div class="ov ov-whole">
        <ConversationList run={run} start={filter} />
      </div>
    </Page>
  );
}
