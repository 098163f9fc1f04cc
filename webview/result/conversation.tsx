import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Evidence } from '../../core/trace/verdict';
import { groupBy } from '../../core/util/collections';
import { asText } from '../../core/util/json';
import type { AnswerOf } from '../protocol/queries';
import { useQuery } from '../shell/use-query';
import { Paged } from '../ui/paged';
import { Empty, Loaded } from '../ui/states';
import { Content, quoted } from './content';
import type { StepRow } from './data/outline';
import { useInspection } from './inspection';
import { FoundElsewhere, SearchBox, useSearch } from './search';
import { StepLabel } from './steps/step-line';

const SPEAKERS = { system: 'System', user: 'User', assistant: 'Agent' };
const LINES = { system: 3, user: 24, assistant: 24 };

function StepLinks({ steps }: { steps: readonly StepRow[] }) {
  const { reveal } = useInspection();
  return (
    <div class="step-links">
      <Paged items={steps} size={12}>
        {(step) => (
          <button
            type="button"
            class="step-link"
            title={`Go to step ${step.id}`}
            onClick={() => reveal({ step: step.id })}
          >
            <StepLabel step={step} />
          </button>
        )}
      </Paged>
    </div>
  );
}

/** The message that evidence points at: a turn's last, which is its answer, or else the first with the quote. */
function placeOf({ turn, quote }: Evidence, messages: AnswerOf<'conversation'>): number {
  if (turn === undefined)
    return quote ? messages.findIndex(({ content }) => asText(content.value).includes(quote)) : -1;
  const next = messages.filter(({ role }) => role === 'user')[turn];
  return messages.slice(0, next && messages.indexOf(next)).findLastIndex(({ role }) => role !== 'system');
}

function Messages({ messages }: { messages: AnswerOf<'conversation'> }) {
  const { digest, rows, pointed } = useInspection();
  const search = useSearch();
  const { sought, found } = search;
  const quote = pointed?.step === undefined ? pointed?.quote : undefined;
  const holder = pointed && pointed.step === undefined ? placeOf(pointed, messages) : -1;
  const held = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (quote || held.current?.scrollIntoView({ block: 'nearest' })), [pointed]);
  const shown = useMemo(() => {
    const matches = found && new Set(found.messages);
    return messages.map((message, index) => ({ ...message, index })).filter(({ index }) => matches?.has(index) ?? true);
  }, [messages, found]);
  const showsAnswer = found?.answer ?? true;

  // Each turn's calls follow the user message that began it, and any system messages after that.
  // Calls with no turn go with the last.
  const callsAfter = useMemo(() => {
    const starts = messages.flatMap(({ role }, index) => {
      if (role !== 'user') return [];
      while (messages[index + 1]?.role === 'system') index++;
      return index;
    });
    const calls = rows.filter(({ kind }) => kind === 'tool' || kind === 'retrieval');
    return groupBy(calls, ({ turn = 0 }) => starts[turn - 1] ?? starts.at(-1) ?? messages.length - 1);
  }, [messages, rows]);
  const calls = (index: number) => !found && callsAfter.has(index) && <StepLinks steps={callsAfter.get(index) ?? []} />;

  if (messages.length === 0 && !digest.answer)
    return <Empty icon="comment-discussion" title="No messages were recorded" />;
  return (
    <div class="conversation">
      <div class="toolbar">
        <SearchBox label="Search the conversation" search={search} />
      </div>
      <FoundElsewhere search={search} />
      {shown.length === 0 && !showsAnswer && <Empty icon="search" title="No message matches" />}
      {calls(-1)}
      <Paged items={shown} reach={holder}>
        {({ role, content, index }) => (
          <>
            <div key={index} class={`message ${role}`} ref={index === holder ? held : undefined}>
              <Content
                title={SPEAKERS[role]}
                place={{ part: 'message', index }}
                reading="prose"
                excerpt={content}
                sought={sought ?? (index === holder ? quoted(quote) : undefined)}
                scrollOn={sought ? undefined : pointed}
                lines={sought ? undefined : LINES[role]}
              />
            </div>
            {calls(index)}
          </>
        )}
      </Paged>
      {digest.answer && showsAnswer && (
        <div class="message assistant">
          <Content
            title="Agent, final answer"
            place={{ part: 'answer' }}
            reading="prose"
            excerpt={digest.answer}
            sought={sought}
          />
        </div>
      )}
    </div>
  );
}

export function Conversation() {
  const query = useQuery('conversation', useInspection().ref, { live: false });
  return <Loaded query={query}>{(messages) => <Messages messages={messages} />}</Loaded>;
}
