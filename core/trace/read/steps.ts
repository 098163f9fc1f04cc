import * as z from 'zod';
import { UserError } from '../../util/errors';
import { isObject, type Json } from '../../util/json';
import { didYouMean } from '../../util/suggest';
import { STEP_KINDS, type Step } from '../trace';
import { markOverlaps } from './batches';
import { checkDepth, MAX_DEPTH, tooDeep } from './limits';
import { readToolInput } from './tool-input';
import { readUsage } from './usage';

const text = z.string({ error: 'must be text' });
const amount = z.number({ error: 'must be a number' }).min(0, { error: 'must not be negative' });
const label = z.union([z.string(), z.number()], { error: 'must be text or a number' });
const oneOf = <const Values extends readonly string[]>(values: Values) =>
  z.enum(values, { error: `must be one of ${values.join(', ')}` });

const reportedSchema = z
  .object({
    id: label,
    parent: label,
    kind: oneOf(STEP_KINDS),
    name: text.min(1, { error: 'must not be empty' }),
    input: z.custom<Json>(),
    output: z.custom<Json>(),
    error: text,
    status: oneOf(['ok', 'error', 'unknown']),
    start_ms: amount,
    end_ms: amount,
    duration_ms: amount,
    batch: amount,
    turn: amount,
    usage: z.custom<Json>(isObject, { error: 'must be an object such as { "input_tokens": 10, "output_tokens": 2 }' }),
    cost_usd: amount,
    model: text,
    children: z.custom<Json[]>(Array.isArray, { error: 'must be a list of steps' }),
  })
  .partial();

const KEYS = Object.keys(reportedSchema.shape);
/** What other formats call the same things. */
const OUR_KEY = new Map(
  Object.entries({
    args: 'input',
    arguments: 'input',
    result: 'output',
    tool: 'name',
    type: 'kind',
    steps: 'children',
  }),
);
/** A time past this, about three years, counts from 1970 and not from the start of the trace. */
const EPOCH_MS = 1e11;

function checked(given: Json, path: string) {
  if (!isObject(given)) throw new UserError(`${path} must be an object, such as { "name": "search", "input": {} }.`);
  const ours = (key: string) => {
    const other = OUR_KEY.get(key);
    return other === undefined || other in given ? key : other;
  };
  const entry = Object.fromEntries(Object.entries(given).map(([key, value]) => [ours(key), value]));
  const stray = Object.keys(entry).find((key) => !KEYS.includes(key));
  if (stray !== undefined) {
    const hint = didYouMean(stray, KEYS) || ` A step may have ${KEYS.join(', ')}.`;
    throw new UserError(`${path} has the unknown key "${stray}".${hint}`);
  }
  // Python's None arrives as null. Only an output can really be null.
  const present = Object.entries(entry).filter(([key, value]) => value !== null || key === 'output');
  const { data, error } = reportedSchema.safeParse(Object.fromEntries(present));
  if (!data) throw new UserError(`${path}.${error.issues[0]?.path.join('.')} ${error.issues[0]?.message}.`);
  if ((data.kind ?? 'tool') === 'tool' && data.name === undefined) {
    throw new UserError(`${path} has no "name". Give the tool's name, or a "kind" other than tool.`);
  }
  if ((data.end_ms ?? Infinity) < (data.start_ms ?? 0)) throw new UserError(`${path} ends before it starts.`);
  checkDepth(data.input);
  checkDepth(data.output);
  return data;
}

/** Only a model call has a figure of its own beside those of the steps inside it. Elsewhere it is their sum. */
function dropSums(steps: Step[], figure: 'usage' | 'cost_usd'): void {
  const holders = new Set<number | undefined>();
  for (const step of steps.toReversed()) {
    if (holders.has(step.id) || step[figure] !== undefined) holders.add(step.parent);
    if (holders.has(step.id) && step.kind !== 'llm') step[figure] = undefined;
  }
}

/** The steps that an agent reports in our own form, in the order given. A bad one is a UserError that names it. */
export function readReportedSteps(reported: Json): Step[] {
  if (!Array.isArray(reported)) throw new UserError('steps must be a list, such as [{ "name": "search" }].');
  const steps: Step[] = [];

  const labelled = new Map<string | number, { id: number; depth: number }>();

  const addAll = (entries: Json[], path: string, around?: { id: number; depth: number }) => {
    for (const [index, entry] of entries.entries()) {
      const at = `${path}[${index}]`;
      const {
        id,
        parent,
        children = [],
        kind = 'tool',
        name,
        status,
        usage,
        duration_ms,
        ...rest
      } = checked(entry, at);
      const above = around ?? (parent === undefined ? undefined : labelled.get(parent));
      if (!above && parent !== undefined) throw new UserError(`${at}.parent must be the id of an earlier step.`);
      const place = { id: steps.length + 1, depth: (above?.depth ?? 0) + 1 };
      if (place.depth > MAX_DEPTH) throw tooDeep('The steps are');
      if (id !== undefined) labelled.set(id, place);
      if (rest.start_ms !== undefined && duration_ms !== undefined) rest.end_ms ??= rest.start_ms + duration_ms;
      steps.push({
        ...rest,
        id: place.id,
        parent: above?.id,
        kind,
        name: name ?? rest.model ?? kind,
        input: kind === 'tool' ? readToolInput(rest.input) : rest.input,
        status: rest.error ? 'error' : (status ?? 'ok'),
        usage: readUsage(usage),
      });
      addAll(children, `${at}.children`, place);
    }
  };
  addAll(reported, 'steps');
  dropSums(steps, 'usage');
  dropSums(steps, 'cost_usd');

  const earliest = steps.reduce((least, step) => Math.min(least, step.start_ms ?? step.end_ms ?? least), Infinity);
  for (const step of earliest > EPOCH_MS ? steps : []) {
    if (step.start_ms !== undefined) step.start_ms -= earliest;
    if (step.end_ms !== undefined) step.end_ms -= earliest;
  }
  markOverlaps(steps);
  return steps;
}
