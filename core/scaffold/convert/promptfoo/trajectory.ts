import { isObject, type Json, type JsonObject } from '../../../util/json';
import { NotConvertible, type Outputs } from '../incoming';

function toolOf(matcher: Json): string {
  const name = isObject(matcher) ? (matcher.pattern ?? matcher.name) : matcher;
  if (typeof name !== 'string' || !name) throw new NotConvertible('it names no tool');
  if (/[*?]/.test(name)) throw new NotConvertible('tool checks take whole names, not wildcards');
  if (isObject(matcher) && (matcher.type ?? 'tool') !== 'tool') throw new NotConvertible('it is not about tool calls');
  return name;
}

/** An option that is not known here could be one that changes the verdict. */
function withOnly(value: Json, ...keys: string[]): JsonObject {
  if (!isObject(value)) throw new NotConvertible('its value is not a map');
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown) throw new NotConvertible(`no check has its option "${unknown}"`);
  return value;
}

const MATCHER_KEYS = ['name', 'pattern', 'type'];
const namesIn = (value: Json) => (Array.isArray(value) ? value : [value]).map(toolOf);

function counted(value: Json, defaultMin: number): Outputs {
  const { min = defaultMin, max } = withOnly(value, ...MATCHER_KEYS, 'min', 'max');
  const tool = toolOf(value);
  if (min === 0 && max === 0) return { checks: [{ forbidden_tools: [tool] }] };
  if (min === 1 && max === undefined) return { checks: [{ called: tool }] };
  return { checks: [{ called: { tool, times: min === max ? min : { min, ...(max !== undefined && { max }) } } }] };
}

export const TRAJECTORY_ASSERTIONS: Record<string, (value: Json) => Outputs> = {
  'trajectory:tool-used': (value) =>
    isObject(value) ? counted(value, 1) : { checks: namesIn(value).map((tool) => ({ called: tool })) },

  'not-trajectory:tool-used'(value) {
    if (isObject(value)) withOnly(value, ...MATCHER_KEYS);
    return { checks: [{ forbidden_tools: namesIn(value) }] };
  },

  'trajectory:tool-args-match'(value) {
    const options = withOnly(value, ...MATCHER_KEYS, 'args', 'arguments', 'mode');
    if ((options.mode ?? 'partial') !== 'partial') throw new NotConvertible('"called" allows further arguments');
    return { checks: [{ called: { tool: toolOf(value), args: options.args ?? options.arguments ?? null } }] };
  },

  'trajectory:tool-sequence'(value) {
    const { steps = [], mode = 'in_order' } = Array.isArray(value)
      ? { steps: value }
      : withOnly(value, 'steps', 'mode');
    if (mode !== 'exact' && mode !== 'in_order') throw new NotConvertible('its mode is not known');
    return { checks: [{ sequence: { tools: namesIn(steps), mode } }] };
  },

  'trajectory:step-count'(value) {
    const { type, name, pattern, min = 0, max } = withOnly(value, ...MATCHER_KEYS, 'min', 'max');
    if (type !== 'tool') throw new NotConvertible('promptfoo counts other kinds of step than max_steps does');
    if (name ?? pattern) return counted(value, 0);
    if (min !== 0 || max === undefined) throw new NotConvertible('max_tool_calls has no minimum');
    return { checks: [{ max_tool_calls: max }] };
  },
};
