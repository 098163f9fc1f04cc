import * as z from 'zod';

/** What a value means beyond its type. Schemas give it as `.meta({ role })`. */
export type Role =
  | 'case'
  | 'check'
  | 'evaluator'
  | 'assertion'
  | 'forbidden'
  | 'trait'
  | 'distractor'
  | 'traits'
  | 'distractors'
  | 'tools'
  | 'tag'
  | 'tool-name'
  | 'tool-args'
  | 'regex'
  | 'json-schema'
  | 'path';

/** What may stand at one place in a file: a zod schema with its wrappers removed and its unions flattened. */
export interface Shape {
  description?: string;
  role?: Role;
  optional: boolean;
  text: boolean;
  number: boolean;
  /** Its fixed values: those of an enum, or `true` and `false`. */
  values: (string | number | boolean | null)[];
  item?: Shape;
  fields?: Map<string, Shape>;
  /** The shape under keys that are not among `fields`. Without it, they are errors. */
  rest?: Shape;
}

/** Any JSON value. */
export const FREE: Shape = { optional: true, text: true, number: true, values: [], fields: new Map() };
FREE.item = FREE.rest = FREE;

export function isFree(shape: Shape): boolean {
  return shape.item === FREE && shape.rest === FREE;
}

export function fieldOf(shape: Shape | undefined, key: string): Shape | undefined {
  return shape?.fields?.get(key) ?? shape?.rest;
}

export function shapeOf(schema: z.core.$ZodType): Shape {
  const meta = z.globalRegistry.get(schema);
  const inner = structureOf(schema as z.core.$ZodTypes);
  if (!meta) return inner;
  const role = (meta.role as Role | undefined) ?? inner.role;
  const shape = { ...inner, description: meta.description ?? inner.description, role };
  // A role on "a name, or a list of names" is also that of each name.
  if (role && shape.item?.text && !isFree(shape)) shape.item = { role, ...shape.item };
  return shape;
}

function structureOf(schema: z.core.$ZodTypes): Shape {
  const none: Shape = { optional: false, text: false, number: false, values: [] };
  const { def } = schema._zod;
  switch (def.type) {
    case 'string':
      return { ...none, text: true };
    case 'number':
      return { ...none, number: true };
    case 'boolean':
      return { ...none, values: [true, false] };
    case 'null':
      return { ...none, values: [null] };
    case 'literal':
    case 'enum':
      return { ...none, values: [...(schema._zod.values ?? [])] as Shape['values'] };
    case 'optional':
    case 'default':
    case 'prefault':
      return { ...shapeOf(def.innerType), optional: true };
    case 'pipe':
      return shapeOf(def.in);
    case 'array':
      return { ...none, item: shapeOf(def.element) };
    case 'record':
      return { ...none, fields: new Map(), rest: shapeOf(def.valueType) };
    case 'object': {
      const fields = new Map(Object.entries(def.shape).map(([key, field]) => [key, shapeOf(field)]));
      const isOpen = def.catchall && def.catchall._zod.def.type !== 'never';
      return { ...none, fields, rest: def.catchall && isOpen ? shapeOf(def.catchall) : undefined };
    }
    case 'union':
      return def.options.map(shapeOf).reduce(either);
    default:
      return FREE;
  }
}

function either(a: Shape, b: Shape): Shape {
  return {
    description: a.description ?? b.description,
    role: a.role ?? b.role,
    optional: a.optional && b.optional,
    text: a.text || b.text,
    number: a.number || b.number,
    values: [...a.values, ...b.values],
    item: a.item && b.item ? either(a.item, b.item) : (a.item ?? b.item),
    fields: a.fields && b.fields ? new Map([...b.fields, ...a.fields]) : (a.fields ?? b.fields),
    rest: a.rest ?? b.rest,
  };
}

/** What a place takes, in words: "text or a list". */
export function describeShape(shape: Shape): string {
  if (isFree(shape)) return 'any value';
  const kinds = [
    ...shape.values.map(String),
    shape.text && 'text',
    shape.number && 'a number',
    shape.item && 'a list',
    shape.fields && 'a map',
  ].filter((kind) => typeof kind === 'string');
  return kinds.length > 1 ? `${kinds.slice(0, -1).join(', ')} or ${kinds.at(-1)}` : kinds.join('');
}
