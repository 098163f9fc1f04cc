import type { Message, Step, Trace } from '../../trace/trace';
import { groupBy, sum } from '../../util/collections';
import { formatCount, plural } from '../../util/format';
import { asText, type JsonObject } from '../../util/json';
import { lookupsOf, unseenSteps } from '../missing-facts';

/** A trace as a judge is shown it. It holds no time and no generated id, so that equal attempts share a cache entry. */
export interface JudgeRecord {
  data: Record<string, string>;
  /** What the judge must know about the record's gaps. These are our words, so they go outside the fence. */
  caveats: string[];
  /** What was left out to fit, for the user. */
  cut?: string;
  /** Why steps may be missing from it. */
  gap?: string;
}

interface Passage {
  section: 'inputs' | 'conversation' | 'steps';
  label: string;
  text: string;
}

const CHUNK = 160;
const SHORTEST_PASSAGE = 2 * CHUNK;
/** About what the fence and the name around a passage take. */
const LABEL_ROOM = 90;

/** Keeps the start, the end, and between them the stretches that share the most with the answer. */
function shorten(text: string, length: number, terms: ReadonlySet<string>): string {
  const chunks = text.match(new RegExp(`[^]{1,${CHUNK}}(?:\\s|$)|[^]{${CHUNK}}`, 'gu')) ?? [];
  const shared = chunks.map((chunk) => termsOf(chunk).filter((term) => terms.has(term)));
  const frequency = new Map<string, number>();
  for (const term of shared.flat()) frequency.set(term, (frequency.get(term) ?? 0) + 1);
  const own = shared.map((found) => sum(found.map((term) => 1 / (frequency.get(term) ?? 1))));
  const worth = (index: number) =>
    index === 0
      ? Infinity
      : (own[index] ?? 0) +
        ((own[index - 1] ?? 0) + (own[index + 1] ?? 0)) / 4 +
        (index === chunks.length - 1 ? 0.2 : 0);
  const ranked = [...chunks.keys()].sort((a, b) => worth(b) - worth(a));
  const kept = new Set(ranked.slice(0, Math.max(1, Math.floor(length / (CHUNK + 8)))));
  return chunks.map((chunk, index) => (kept.has(index) ? chunk : kept.has(index - 1) ? '[…cut…]' : '')).join('');
}

function termsOf(text: string): string[] {
  return [...new Set(text.toLowerCase().match(/\p{L}{4,}|\d+/gu))];
}

/** The greatest length to which the long passages can be cut so that all fit into `room`. */
function fairLength(lengths: number[], room: number): number {
  let left = room;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = left / (lengths.length - index);
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}

function passagesOfStep({ id, kind, name, input, output, error, status }: Step): Passage[] {
  const result =
    [asText(output), error].filter(Boolean).join('\n') || (output === undefined ? '(not recorded)' : '(empty)');
  return [
    {
      section: 'steps',
      label: `step ${id}, ${kind} ${name}`,
      text: input === undefined ? '(not recorded)' : asText(input),
    },
    { section: 'steps', label: `step ${id}, ${status === 'error' ? 'failed' : 'result'}`, text: result },
  ];
}

/** Each turn's steps follow what the user said in it, or "asks before it cancels" could not be told from the reverse. */
function inOrder(conversation: Message[], steps: Step[]): Passage[] {
  const turns = conversation.filter(({ role }) => role === 'user').length;
  const earlier = groupBy(steps, ({ turn = Infinity }) => (turn >= 1 && turn < turns ? turn : undefined));
  let turn = 0;
  const said = conversation.flatMap(({ role, content }): Passage[] => [
    { section: 'conversation', label: role, text: content },
    ...(role === 'user' ? (earlier.get(++turn) ?? []).flatMap(passagesOfStep) : []),
  ]);
  return [...said, ...(earlier.get(undefined) ?? []).flatMap(passagesOfStep)];
}

/** Long passages are shortened first. Only where there are too many for that does the middle of the trace go. */
function fit(passages: Passage[], room: number, answer: string): { passages: Passage[]; cut?: string } {
  const leastOf = ({ text }: Passage) => Math.min(text.length, SHORTEST_PASSAGE) + LABEL_ROOM;
  const lastSaid = passages.findLast(({ label }) => label === 'user');
  const depth = (index: number) => (passages[index] === lastSaid ? -1 : Math.min(index, passages.length - 1 - index));
  const chosen = new Set<Passage | undefined>();
  let left = room;
  for (const index of [...passages.keys()].sort((a, b) => depth(a) - depth(b))) {
    const passage = passages[index];
    if (passage && (left -= leastOf(passage)) < 0 && chosen.size > 0) break;
    chosen.add(passage);
  }
  const kept = passages.filter((passage) => chosen.has(passage));
  const length = fairLength(
    kept.map(({ text }) => text.length),
    room - kept.length * LABEL_ROOM,
  );
  const long = kept.filter(({ text }) => text.length > length);
  const dropped = passages.length - kept.length;
  if (long.length + dropped === 0) return { passages };

  const terms = new Set(termsOf(answer));
  const changes = [
    long.length > 0 && `${plural(long.length, 'long passage was', 'long passages were')} shortened`,
    dropped > 0 && `${formatCount(dropped)} of its ${plural(passages.length, 'passage')} were left out from the middle`,
  ];
  return {
    passages: kept.map((each) =>
      each.text.length > length ? { ...each, text: shorten(each.text, length, terms) } : each,
    ),
    cut: `The trace was cut to fit the judge: ${changes.filter(Boolean).join(', and ')}. The answer is whole. Raise max_trace_chars to show more.`,
  };
}

/** The answer is never cut, so the caller must see to it that it is shorter than `maxChars`. */
export function recordOf(trace: Trace, inputs: JsonObject, showsSteps: boolean, maxChars: number): JudgeRecord {
  const answer = trace.output ?? '';
  const further = Object.entries(inputs).filter(([key]) => key !== 'query' && key !== 'turns');
  const steps = showsSteps ? lookupsOf(trace) : [];
  const { passages, cut } = fit(
    [
      ...further.map(([label, value]): Passage => ({ section: 'inputs', label, text: asText(value) })),
      ...inOrder(trace.conversation, steps),
    ],
    maxChars - answer.length,
    answer,
  );

  // Each passage has a fence of its own, so that a tool result cannot pose as the user or as another step.
  const named = passages.map(({ section, label, text }, index) => {
    const name = `${index + 1}. ${section === 'steps' ? '' : `${section}, `}${label}`;
    return [name.replace(/[^\p{L}\d ,._:/-]/gu, '_').slice(0, 100), text] as const;
  });
  const caveats = [
    showsSteps &&
      unseenSteps(trace) &&
      "The agent's steps were not all recorded. That a step is not shown does not mean that it was not taken.",
    showsSteps && steps.length === 0 && !unseenSteps(trace) && 'The agent called no tool.',
    cut && 'Parts of the record were cut for length. What you cannot find may have been in them.',
    trace.redacted && 'Secrets in the record were replaced with [redacted]. Do not hold that against the agent.',
  ];
  return {
    data: { ...Object.fromEntries(named), 'final answer': answer },
    caveats: caveats.filter((caveat) => typeof caveat === 'string'),
    cut,
    gap:
      unseenSteps(trace) ??
      (passages.filter(({ section }) => section === 'steps').length < 2 * steps.length ? cut : undefined),
  };
}
