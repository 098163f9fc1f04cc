import { shift, type Problem, type Span } from '../problems';
import { lineEnd, lineStart } from './lines';
import { parseYaml, type ParsedYaml, type Scope } from './parse';
import { VALUE_OF_LINE } from './syntax-errors';

/**
 * The tree that a parser makes of broken YAML is a guess, and errors in it may be false. So what is broken is filled
 * in, and the rest is read again: one value where its line is at fault, and otherwise all up to the next known key.
 */

export interface Salvage {
  /** As long as the original, with everything that is left in its place. */
  text: string;
  /** What was filled in. */
  gaps: Span[];
  /** The syntax errors that do not follow from another, in order. */
  faults: Problem[];
  /** The keys that are repeated within a section. */
  repeats: Problem[];
}

/** Each costs a parse of its section. */
const MOST_BROKEN_LINES = 5;
/** The indentation and the dash of the first line that is not blank or a comment. */
const MARGIN = /^\uFEFF?( *(?:- +)?)(?=[^\s#])/m;

/** `keys` are those of the map that the text holds, alone or as a list's item. */
export function salvage(text: string, keys: string[], scope: Scope): Salvage {
  const column = MARGIN.exec(text)?.[1]?.length ?? 0;
  // No value can go on over a line that stands this far out.
  const sections = text.split(new RegExp(`(?<=\\n)(?= {${column}}(?:${keys.join('|')}):\\s)`));
  const anchors = new Map(scope.anchors);
  const whole: Salvage = { text: '', gaps: [], faults: [], repeats: [] };
  const moved = <Item extends Span>(item: Item) => shift(item, whole.text.length);
  for (const section of sections) {
    const part = salvageSection(section, { anchors, room: scope.room });
    for (const [name, anchor] of part.parsed?.anchors ?? []) anchors.set(name, anchor);
    whole.gaps.push(...part.gaps.map(moved));
    whole.faults.push(...part.faults.map((each) => ({ ...moved(each), fix: each.fix && moved(each.fix) })));
    whole.repeats.push(...(part.parsed?.problems ?? []).map(moved));
    whole.text += part.text;
  }
  return whole;
}

function salvageSection(section: string, scope: Scope): Omit<Salvage, 'repeats'> & { parsed?: ParsedYaml } {
  const faults: Problem[] = [];
  const gaps: Span[] = [];
  let text = section;
  while (faults.length <= MOST_BROKEN_LINES) {
    const parsed = parseYaml(text, scope);
    const fault = parsed.problems.find(({ code }) => code !== 'duplicate-key');
    if (!fault) return { text, gaps, faults, parsed };
    faults.push(fault);
    const mended = withoutValue(text, fault.start, scope);
    if (!mended) break;
    text = mended.text;
    gaps.push(mended.line);
  }
  return { text: withoutSection(section), gaps: [{ start: 0, end: section.length - 1 }], faults: faults.slice(0, 1) };
}

/** Only where the value is broken whatever stands around it, and no line below may be a part of it. */
function withoutValue(text: string, offset: number, scope: Scope): { text: string; line: Span } | undefined {
  const line = { start: lineStart(text, offset), end: lineEnd(text, offset) };
  const typed = text.slice(line.start, line.end);
  const [, dashes = '', key = '', value = ''] = VALUE_OF_LINE.exec(typed) ?? [];
  const filled = dashes + key + 'x'.repeat(value.length);
  const column = key ? dashes.length : dashes.lastIndexOf('-');
  const nextColumn = /\n( *)[^\s#]/.exec(text.slice(line.end))?.[1]?.length ?? 0;
  if (nextColumn > column || !parseYaml(typed, scope).broken || parseYaml(filled, scope).broken) return undefined;
  return { text: text.slice(0, line.start) + filled + text.slice(line.end), line };
}

/** Leaves a key, which keeps a case's dash the start of a map. */
function withoutSection(section: string): string {
  const start = /^\uFEFF?(?:\s*#[^\n]*\n)*\s*(?:-\s+)?/.exec(section)?.[0].length ?? 0;
  return section.slice(0, start) + 'x:' + section.slice(start + 2).replace(/[^\r\n]/g, ' ');
}
