import { useContext, useState } from 'preact/hooks';
import { formatCount, oneLine, plural, truncate } from '../../core/util/format';
import { asText, isObject, type Json, type JsonObject } from '../../core/util/json';
import { Link } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Paged } from '../ui/paged';
import { Highlight, Marked } from './marked';
import { holds } from './sought';

const STRING_LENGTH = 500;
/** A branch starts open if it is no longer than this as JSON, which is about a screenful. */
const OPEN_LENGTH = 700;

type Branch = Json[] | JsonObject;

/** A short list of plain values reads better on one line. */
const INLINE_LENGTH = 80;

function isBranch(value: Json): value is Branch {
  if (!Array.isArray(value)) return isObject(value) && Object.keys(value).length > 0;
  return (
    value.some((item) => typeof item === 'object' && item !== null) || JSON.stringify(value).length > INLINE_LENGTH
  );
}

function leafText(value: Json): string {
  if (Array.isArray(value)) return `[${value.map((item) => JSON.stringify(item)).join(', ')}]`;
  return asText(value);
}

/** Whether it holds the highlight, and so must be in sight. */
function useHolds(value: Json): boolean {
  const pattern = useContext(Highlight);
  return pattern !== undefined && holds(value, pattern);
}

function Leaf({ value }: { value: Json }) {
  const [expanded, expand] = useState(false);
  const whole = useHolds(value) || expanded;
  const text = leafText(value);
  return (
    <>
      <span class={typeof value === 'string' ? 'json-string' : 'json-literal'}>
        <Marked text={whole ? text : truncate(text, STRING_LENGTH)} />
      </span>{' '}
      {!whole && text.length > STRING_LENGTH && (
        <Link to={() => expand(true)}>Show all {formatCount(text.length)} characters</Link>
      )}
    </>
  );
}

function BranchEntry({ name, value, alone }: { name: string; value: Branch; alone: boolean }) {
  const [chosen, choose] = useState<boolean>();
  const sought = useHolds(value);
  const json = JSON.stringify(value);
  const open = chosen ?? (sought || alone || json.length <= OPEN_LENGTH);
  const size = Array.isArray(value) ? plural(value.length, 'item') : '';
  return (
    <li>
      <button type="button" class="json-branch" aria-expanded={open} onClick={() => choose(!open)}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        <span class="json-key">
          <Marked text={name} />
        </span>
        <span class="muted clip">{open ? size : `${size} ${oneLine(json, 160)}`}</span>
      </button>
      {open && <Entries value={value} />}
    </li>
  );
}

function Entries({ value }: { value: Branch }) {
  const pattern = useContext(Highlight);
  const entries = Object.entries(value);
  return (
    <ul>
      <Paged items={entries} reach={pattern && entries.findIndex((entry) => holds(entry, pattern))}>
        {([name, item]) =>
          isBranch(item) ? (
            <BranchEntry key={name} name={name} value={item} alone={entries.length === 1} />
          ) : (
            <li key={name}>
              <span class="json-key">
                <Marked text={name} />
              </span>{' '}
              <Leaf value={item} />
            </li>
          )
        }
      </Paged>
    </ul>
  );
}

export function JsonTree({ value }: { value: Json }) {
  return <div class="json mono">{isBranch(value) ? <Entries value={value} /> : <Leaf value={value} />}</div>;
}
