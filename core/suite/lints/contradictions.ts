import { canonicalJson, isObject, type Json } from '../../util/json';
import { problem, type Problem } from '../problems';
import type { Use } from '../read/cases';

/** Comparing every pair must stay quick, however many checks a file has. */
const MOST_COMPARED = 200;

/** The texts of "one, or a list of them". */
export function namesIn(value: Json | undefined): string[] {
  return (Array.isArray(value) ? value.slice(0, MOST_COMPARED) : [value]).filter((each) => typeof each === 'string');
}

function phrasesOf({ options }: Use): { texts: string[]; ignoresCase: boolean } {
  if (!isObject(options)) return { texts: namesIn(options), ignoresCase: false };
  return { texts: namesIn(options.text), ignoresCase: options.ignore_case === true };
}

/** The tools that the check cannot pass without. */
function requiredTools({ key, options }: Use): string[] {
  const toolOf = (call: Json) => namesIn(isObject(call) ? call.tool : call);
  const { times = 1, mode, tools = options } = isObject(options) ? options : {};
  if (key === 'called') return (isObject(times) ? times.min : times) ? toolOf(options) : [];
  return key === 'sequence' && mode !== 'subset' && Array.isArray(tools) ? tools.flatMap(toolOf) : [];
}

/** Why nothing can pass both, where `demand` asks for something and `other` rules it out. */
function clash(demand: Use, other: Use): string | undefined {
  if (demand.key === 'contains' || demand.key === 'equals') return textClash(demand, other);
  if (demand.key === 'matches') {
    const isSame = other.key === 'not_matches' && canonicalJson(demand.options) === canonicalJson(other.options);
    return isSame ? 'the same pattern must match, and must not' : undefined;
  }
  const tools = requiredTools(demand);
  if (tools.length === 0) return undefined;
  const isRuledOut = (tool: string) => {
    const isListed = Array.isArray(other.options) && other.options.includes(tool);
    return other.key === 'forbidden_tools' ? isListed : other.key === 'allowed_tools' && !isListed;
  };
  const tool = tools.find(isRuledOut);
  if (tool !== undefined) return `${tool} must be called, and may not be`;
  const isOver = other.key === 'max_tool_calls' && typeof other.options === 'number' && tools.length > other.options;
  return isOver ? 'more calls are required than are allowed' : undefined;
}

function readSameAnswer(...checks: Use[]): boolean {
  const [one, other] = checks.map(({ options }) => (isObject(options) ? options.turn : undefined));
  return one === other || one === 'all' || other === 'all';
}

function textClash(demand: Use, other: Use): string | undefined {
  if (!readSameAnswer(demand, other)) return undefined;
  if (other.key !== 'not_contains' && (other.key !== 'equals' || demand.key !== 'contains')) return undefined;
  const [wanted, second] = [phrasesOf(demand), phrasesOf(other)];
  const holds = (text: string, part: string, loosely: boolean) =>
    loosely ? text.toLowerCase().includes(part.toLowerCase()) : text.includes(part);
  if (other.key === 'equals') {
    const loosely = wanted.ignoresCase || second.ignoresCase;
    const absent = wanted.texts.find((text) => !holds(second.texts[0] ?? '', text, loosely));
    return absent === undefined ? undefined : `"${absent}" is not part of the one answer that is allowed`;
  }
  if (wanted.ignoresCase && !second.ignoresCase) return undefined;
  const banned = second.texts.find((part) => wanted.texts.some((text) => holds(text, part, second.ignoresCase)));
  return banned === undefined ? undefined : `the answer must contain "${banned}", and must not`;
}

/** Reports each of `own` that contradicts an inherited check, or an earlier one of its own list. */
export function contradictions(inherited: Use[], own: Use[]): Problem[] {
  const problems: Problem[] = [];
  const earlier = inherited.slice(0, MOST_COMPARED);
  for (const check of own.slice(0, MOST_COMPARED)) {
    for (const other of earlier) {
      const reason = clash(check, other) ?? clash(other, check);
      if (reason === undefined) continue;
      const whose = own.includes(other) ? 'the' : "the suite's";
      problems.push(
        problem('contradictory-checks', check, `This contradicts ${whose} "${other.key}" check: ${reason}.`),
      );
      break;
    }
    earlier.push(check);
  }
  return problems;
}
