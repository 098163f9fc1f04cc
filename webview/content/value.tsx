import { useContext } from 'preact/hooks';
import { plural } from '../../core/util/format';
import { isObject, type Json, type JsonObject } from '../../core/util/json';
import { Clamp } from '../ui/clamp';
import { Badge } from '../ui/controls';
import { Fold } from '../ui/page';
import { Paged } from '../ui/paged';
import { JsonTree } from './json-tree';
import { Markdown } from './markdown';
import { Highlight, Marked } from './marked';
import { holds } from './sought';
import { unpacked } from './unpacked';

/** What a value is expected to be: a model's or a person's words, a program's data, or retrieved documents. */
export type Reading = 'prose' | 'data' | 'documents';

export function PlainText({ text }: { text: string }) {
  return (
    <pre>
      <Marked text={text} />
    </pre>
  );
}

/** The fields that are left, where any says something. */
function Rest({ of, without }: { of: JsonObject; without: (string | undefined)[] }) {
  const rest = Object.entries(of).filter(([key, value]) => !without.includes(key) && value !== null);
  return rest.length > 0 ? <JsonTree value={Object.fromEntries(rest)} /> : null;
}

type ChatMessage = JsonObject & { role: string };
const isMessage = (value: Json): value is ChatMessage => isObject(value) && typeof value.role === 'string';

function ChatTurn({ message }: { message: ChatMessage }) {
  const { role, content } = message;
  return (
    <div class="card">
      <div class="card-title speaker">{role}</div>
      {content != null && content !== '' && (
        <Clamp lines={12}>
          <Value value={content} reading={role === 'tool' ? 'data' : 'prose'} />
        </Clamp>
      )}
      <Rest of={message} without={['role', 'content']} />
    </div>
  );
}

const RECENT_MESSAGES = 3;

/** A model's input repeats the whole conversation, and what is new is at its end. */
function Chat({ messages }: { messages: ChatMessage[] }) {
  const pattern = useContext(Highlight);
  const earlier = messages.length > RECENT_MESSAGES + 1 ? messages.slice(0, -RECENT_MESSAGES) : [];
  const reach = pattern ? earlier.findIndex((message) => holds(message, pattern)) : -1;
  const turn = (message: ChatMessage) => <ChatTurn message={message} />;
  return (
    <div class="cards">
      {earlier.length > 0 && (
        <Fold key={reach} summary={plural(earlier.length, 'earlier message')} startOpen={reach >= 0}>
          <div class="cards">
            <Paged items={earlier} reach={reach}>
              {turn}
            </Paged>
          </div>
        </Fold>
      )}
      {messages.slice(earlier.length).map(turn)}
    </div>
  );
}

function Document({ value, rank }: { value: Json; rank: number }) {
  const fields = isObject(value) ? value : { content: value };
  const keyAmong = (...keys: string[]) => keys.find((key) => typeof fields[key] === 'string');
  const textKey = keyAmong('content', 'text', 'page_content', 'pageContent');
  const titleKey = keyAmong('title', 'id', 'source');
  const text = (key: string | undefined) => (key === undefined ? '' : (fields[key] as string));
  const { score } = fields;
  const scored = typeof score === 'number';
  return (
    <div class="card">
      <div class="card-title">
        <strong class="clip">
          <Marked text={titleKey ? `${rank}. ${text(titleKey)}` : `Document ${rank}`} />
        </strong>
        {scored && <Badge title={String(score)}>score {Number(score.toPrecision(3))}</Badge>}
      </div>
      <Clamp lines={6}>
        <p class="verbatim">
          <Marked text={text(textKey)} />
        </p>
        <Rest of={fields} without={[textKey, titleKey, scored ? 'score' : undefined]} />
      </Clamp>
    </div>
  );
}

function Documents({ documents }: { documents: Json[] }) {
  const pattern = useContext(Highlight);
  return (
    <div class="cards">
      <Paged items={documents} size={20} reach={pattern && documents.findIndex((each) => holds(each, pattern))}>
        {(value, index) => <Document value={value} rank={index + 1} />}
      </Paged>
    </div>
  );
}

/** A value in the form that suits its shape. */
export function Value({ value: packed, reading }: { value: Json; reading: Reading }) {
  const value = unpacked(packed);
  if (typeof value === 'string') {
    if (value.trim() === '') return <p class="muted">Empty</p>;
    return reading === 'prose' ? <Markdown text={value} /> : <PlainText text={value} />;
  }
  const list = Array.isArray(value) ? value : [value];
  if (reading === 'documents' && Array.isArray(value)) {
    return value.length > 0 ? <Documents documents={value} /> : <p class="muted">No documents were found.</p>;
  }
  if (reading === 'prose' && list.length > 0 && list.every(isMessage)) return <Chat messages={list} />;
  if (reading === 'prose' && isObject(value) && Array.isArray(value.messages) && value.messages.every(isMessage)) {
    return (
      <div class="cards">
        <Chat messages={value.messages} />
        <Rest of={value} without={['messages']} />
      </div>
    );
  }
  return <JsonTree value={value} />;
}
