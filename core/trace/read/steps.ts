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
const oneOf = <const Values extends readonly string[]>(values: Values) =>
  z.enum(values, { error: `must be one of ${values.join(', ')}` });

const reportedSchema = z
  .object({
    kind: oneOf(STEP_KINDS),
    name: text.min(1, { error: 'must not be empty' }),
    input: z.custom<Json>(),
    output: z.custom<Json>(),
    error: text,
    status: oneOf(['ok', 'error', 'unknown']),
    start_ms: amount,
    end_ms: amount,
    batch: amount,
    usage: z.custom<Json>(isObject, { error: 'must be an object such as { "input_tokens": 10, "output_tokens": 2 }' }),
    cost_usd: amount,
    model: text,
    children: z.custom<Json[]>(Array.isArray, { error: 'must be a list of steps' }),
  })
  .partial();

const KEYS = Object.keys(reportedSchema.shape);
/** Keys that other formats use, which no spelling suggestion would find. */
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

function checked(entry: Json, path: string) {
  if (!isObject(entry)) throw new UserError(`${path} must be an object, such as { "name": "search", "input": {} }.`);
  const stray = Object.keys(entry).find((key) => !KEYS.includes(key));
  if (stray !== undefined) {
    const hint = didYouMean(OUR_KEY.get(stray) ?? stray, KEYS) || ` A step may have ${KEYS.join(', ')}.`;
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

/** The steps that an agent reports in our own form, in the order given. A bad one is a UserError that names it. */
export function readReportedSteps(reported: Json): Step[] {
  if (!Array.isArray(reported)) throw new UserError('steps must be a list, such as [{ "name": "search" }].');
  const steps: Step[] = [];

  /** Says whether any of these steps, or one below them, has tokens, and a cost. */
  const addAll = (entries: Json[], path: string, parent: number | undefined, depth: number) => {
    if (depth > MAX_DEPTH && entries.length > 0) throw tooDeep('The steps are');
    const found = { usage: false, cost: false };
    for (const [index, entry] of entries.entries()) {
      const { children = [], kind = 'tool', name, status, usage, ...rest } = checked(entry, `${path}[${index}]`);
      const step: Step = {
        ...rest,
        id: steps.length + 1,
        parent,
        kind,
        name: name ?? rest.model ?? kind,
        input: kind === 'tool' ? readToolInput(rest.input) : rest.input,
        status: status ?? (rest.error ? 'error' : 'ok'),
        usage: readUsage(usage),
      };
      steps.push(step);
      const below = addAll(children, `${path}[${index}].children`, step.id, depth + 1);
      // Only a model call has figures of its own beside those of the steps inside it. Elsewhere they are a sum.
      if (below.usage && kind !== 'llm') step.usage = undefined;
      if (below.cost && kind !== 'llm') step.cost_usd = undefined;
      found.usage ||= below.usage || step.usage !== undefined;
      found.cost ||= below.cost || step.cost_usd !== undefined;
    }
    return found;
  };
  addAll(reported, 'steps', undefined, 1);

  const earliest = steps.reduce((least, step) => Math.min(least, step.start_ms ?? step.end_ms ?? least), Infinity);
  for (const step of earliest > EPOCH_MS ? steps : []) {
    if (step.start_ms !== undefined) step.start_ms -= earliest;
    if (step.end_ms !== undefined) step.end_ms -= earliest;
  }
  markOverlaps(steps);
  return steps;
}
