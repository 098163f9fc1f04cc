import { COLLECTION_STYLE, CORE_SCHEMA, EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE } from 'js-yaml';
import type { Event, MappingEvent, ScalarEvent, SequenceEvent } from 'js-yaml';
import { lineStart } from './lines';
import type { ScalarNode } from './tree';
import { blockEnd, emptyAt, type Written, type WrittenMap } from './written';

/** Where the two libraries differ. */
const UNUSUAL_TEXT = [
  // Tabs, and other characters that cannot be seen.
  /[^\n\r -~\xA0-\uFEFE\uFF00-\uFFFD]|\r(?!\n)/,
  // Document markers and directives.
  /(?:^|\n)(?: *(?:---|\.\.\.)|%)/,
  // A blank line after an escaped line break, or at the very end.
  /\\\r?\n *\r?\n|\n +$/,
];
const SPACE = /[ \r\n]/y;
const LINE_END = / *(?:[\r\n]|(?<= )#|$)/y;
const COLON = /: */y;
const CLOSER = /[ \r\n,]*[\]}]/y;
const BLOCK_HEADER = /^[^#]*([|>][-+]?\r?\n)$/;
const LONGEST_KEY = 1000;

/**
 * Reads everyday YAML with js-yaml, which is several times faster than `yaml` and stops at the first fault. It gives
 * just what `readThoroughly` does, or else undefined.
 */
export function readQuickly(text: string): Written | undefined {
  if (UNUSUAL_TEXT.some((pattern) => pattern.test(text))) return undefined;
  try {
    const root = new EventReader(text, parseEvents(text, {})).node();
    return root.kind === 'scalar' ? undefined : root;
  } catch {
    return undefined;
  }
}

function giveUp(): never {
  throw new Error('This is not everyday YAML.');
}

class EventReader {
  /** The first event opens the document. */
  private index = 1;

  constructor(
    private readonly text: string,
    private readonly events: Event[],
  ) {}

  /** `emptyPlace` is where the node stands if nothing is written there. */
  node(emptyPlace?: number): Written {
    const event = this.events[this.index++];
    if (event?.type === EVENT_ID.ALIAS) {
      const { anchorStart, anchorEnd } = event;
      return { kind: 'alias', start: anchorStart - 1, end: anchorEnd, name: this.text.slice(anchorStart, anchorEnd) };
    }
    if (!event || event.type === EVENT_ID.DOCUMENT || event.type === EVENT_ID.POP || event.tagStart >= 0) giveUp();
    const anchor = event.anchorStart < 0 ? undefined : this.text.slice(event.anchorStart, event.anchorEnd);
    if (anchor !== undefined) this.endOf(SPACE, event.anchorEnd);
    if (event.type === EVENT_ID.MAPPING) return this.map(event, anchor);
    if (event.type === EVENT_ID.SEQUENCE) return this.list(event, anchor);
    if (event.valueStart >= 0) return this.scalar(event, anchor);
    return emptyPlace === undefined || anchor !== undefined ? giveUp() : emptyAt(emptyPlace);
  }

  private scalar(event: ScalarEvent, anchor: string | undefined): Written {
    const { valueStart: start, valueEnd: end, style } = event;
    const text = getScalarValue(this.text, event);
    if (style === SCALAR_STYLE.PLAIN) {
      const value = CORE_SCHEMA.resolveImplicitScalarTag(text).value as ScalarNode['value'];
      if (value === text && Math.abs(Number(text)) === Infinity) giveUp();
      return { kind: 'scalar', start, end, anchor, value, text, style: 'plain' };
    }
    if (style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED) {
      return { kind: 'scalar', start: start - 1, end: end + 1, anchor, value: text, text, style: 'quoted' };
    }
    const header = BLOCK_HEADER.exec(this.text.slice(lineStart(this.text, start - 1), start))?.[1] ?? giveUp();
    const first = start - header.length;
    const last = blockEnd(this.text, first, end);
    return { kind: 'scalar', start: first, end: last, anchor, value: text, text, style: 'block' };
  }

  private list({ start, style }: SequenceEvent, anchor: string | undefined): Written {
    const flow = style === COLLECTION_STYLE.FLOW;
    const items: Written[] = [];
    while (this.hasMore()) items.push(flow ? this.node() : this.lastOnLine());
    const last = items.at(-1)?.end ?? start + 1;
    return { kind: 'list', start, end: flow ? this.endOf(CLOSER, last) : last, anchor, items, flow };
  }

  private map({ start, style }: MappingEvent, anchor: string | undefined): Written {
    const flow = style === COLLECTION_STYLE.FLOW;
    const pairs: WrittenMap['pairs'] = [];
    while (this.hasMore()) {
      const key = this.node();
      if (key.kind !== 'scalar' || key.anchor !== undefined || key.end - key.start > LONGEST_KEY) giveUp();
      const afterColon = this.endOf(COLON, key.end);
      pairs.push({ key, value: flow ? this.node() : this.lastOnLine(afterColon) });
    }
    const last = pairs.at(-1)?.value.end ?? start + 1;
    // The map in [key: value] has no braces.
    const hasBraces = flow && this.text[start] === '{';
    return { kind: 'map', start, end: hasBraces ? this.endOf(CLOSER, last) : last, anchor, pairs, flow };
  }

  /** js-yaml lets a key follow a list's item on the same line. */
  private lastOnLine(emptyPlace?: number): Written {
    const node = this.node(emptyPlace);
    this.endOf(LINE_END, node.end);
    return node;
  }

  /** Takes the event that closes a collection, if that is the next one. */
  private hasMore(): boolean {
    if (this.events[this.index]?.type !== EVENT_ID.POP) return true;
    this.index++;
    return false;
  }

  private endOf(expected: RegExp, from: number): number {
    expected.lastIndex = from;
    return expected.test(this.text) ? expected.lastIndex : giveUp();
  }
}
