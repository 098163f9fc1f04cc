import type * as z from 'zod';
import { CHECKS, EVALUATORS } from '../../evaluators/catalog';
import { oneLine, plural } from '../../util/format';
import { nearest } from '../../util/suggest';
import { flowText } from '../edits/style';
import { problem, replacement, type Problem, type Span } from '../problems';
import { describeShape, fieldOf, type Shape } from '../schema/shape';
import { lineEnd } from '../yaml/lines';
import { childOf, entryOf, isEmpty, type Node } from '../yaml/tree';
import { missingSpace } from './values';

type Issue = z.core.$ZodIssue;

/** The place that an issue's path leads to. */
interface Site {
  node: Node;
  shape?: Shape;
  /** How a message names it. */
  subject: string;
  /** A short span that stands for it: its key, or its first line. */
  label: Span;
}

/** Marks zod's stock messages, so that one written in a schema can be told from them. */
export const STOCK_MESSAGE = 'stock';

export interface Source {
  text: string;
  root: Node;
  shape: Shape;
  misspelt: ReadonlySet<Node>;
}

/** Places zod's issues in the text, and words them. */
export function explainIssues(issues: Issue[], source: Source, base: PropertyKey[] = []): Problem[] {
  return issues.flatMap((issue) => {
    const path = [...base, ...issue.path];
    const branch = issue.code === 'invalid_union' ? issue.errors.find(fitsType) : undefined;
    if (branch) return explainIssues(branch, source, path);
    const found = explain(issue, path, source);
    return found ? withExample(found, path, source.shape) : [];
  });
}

/** A fault inside a check or an evaluator ends with a right one, unless its message already says what to write. */
function withExample(found: Problem, path: PropertyKey[], root: Shape): Problem {
  let shape: Shape | undefined = root;
  for (const step of path) {
    const definition = (shape?.role === 'check' ? CHECKS : shape?.role === 'evaluator' ? EVALUATORS : undefined)?.get(
      String(step),
    );
    if (definition && !/Did you mean|Remove the quotes|as in:/.test(found.message)) {
      return { ...found, message: `${found.message} For example: ${definition.example}` };
    }
    shape = typeof step === 'number' ? shape?.item : fieldOf(shape, String(step));
  }
  return found;
}

/** Of a union's branches, the one that the user meant is the one whose type the value has. */
function fitsType(issues: Issue[]): boolean {
  return !issues.some(
    (issue) =>
      issue.path.length === 0 &&
      ((issue.code === 'invalid_type' && issue.expected !== 'int') ||
        issue.code === 'invalid_value' ||
        (issue.code === 'invalid_union' && !issue.errors.some(fitsType))),
  );
}

function explain(issue: Issue, path: PropertyKey[], { text, root, shape, misspelt }: Source): Problem | undefined {
  const firstLine = ({ start, end }: Span) => ({ start, end: Math.min(end, lineEnd(text, start)) });
  let site: Site = { node: root, shape, subject: 'The file', label: firstLine(root) };
  for (const step of path) {
    const node = childOf(site.node, step);
    const name = String(step);
    if (!node || (isEmpty(node) && site.shape?.role === 'evaluator')) {
      if (node) site = { ...site, shape: fieldOf(site.shape, name), subject: `"${name}"` };
      else if (misspelt.has(site.node)) return undefined;
      else return problem('missing-key', site.label, missingKey(site, name, issue));
      continue;
    }
    site =
      site.node.kind === 'list'
        ? { node, shape: site.shape?.item, subject: itemName(site), label: firstLine(node) }
        : {
            node,
            shape: fieldOf(site.shape, name),
            subject: `"${name}"`,
            label: entryOf(site.node, name)?.key ?? node,
          };
  }
  if (misspelt.has(site.node)) return undefined;
  const at = site.node.kind === 'scalar' && !isEmpty(site.node) ? site.node : site.label;
  const isMismatch = !fitsType([{ ...issue, path: [] }]);
  if (issue.message !== STOCK_MESSAGE) return problem('invalid-value', at, issue.message);
  if (isMismatch && site.shape) return mismatch(site, site.shape, at, text);
  return problem('invalid-value', at, `${site.subject} ${requirement(issue)}.`);
}

function itemName({ shape, subject }: Site): string {
  const role = shape?.item?.role;
  if (role === 'case' || role === 'check') return `A ${role}`;
  return role === 'assertion' || role === 'evaluator' ? `An ${role}` : `An item of ${subject}`;
}

function missingKey(site: Site, key: string, issue: Issue): string {
  if (issue.code === 'custom' && issue.message !== STOCK_MESSAGE) return issue.message;
  return `${site.subject} needs "${key}". ${fieldOf(site.shape, key)?.description ?? ''}`.trimEnd();
}

function requirement(issue: Issue): string {
  if (issue.code === 'too_small') {
    if (issue.origin === 'string' || issue.origin === 'array') {
      const unit = issue.origin === 'string' ? 'character' : 'item';
      return issue.minimum === 1 ? 'must not be empty' : `needs at least ${plural(Number(issue.minimum), unit)}`;
    }
    return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
  }
  if (issue.code === 'too_big') {
    const unit = issue.origin === 'string' ? ' characters long' : issue.origin === 'array' ? ' items long' : '';
    return `must be ${issue.inclusive ? 'at most' : 'below'} ${issue.maximum}${unit}`;
  }
  if (issue.code === 'invalid_format') return `must match ${issue.pattern ?? `the format of a ${issue.format}`}`;
  return issue.code === 'invalid_type' ? 'must be a whole number' : 'is not valid';
}

function mismatch({ node, subject }: Site, shape: Shape, at: Span, text: string): Problem {
  const wanted = describeShape(shape);
  const say = (message: string, fixed?: string) =>
    problem(
      'invalid-value',
      at,
      message,
      fixed ? replacement(node, fixed, `Change to ${oneLine(fixed, 50)}`) : undefined,
    );
  if (isEmpty(node)) {
    const isComment = /^\s*#/.test(text.slice(node.start, lineEnd(text, node.start)));
    return say(`${subject} needs ${wanted}.${isComment ? ' Text that starts with # needs quotes.' : ''}`);
  }
  const typed = text.slice(node.start, node.end);
  if (node.kind !== 'scalar') {
    const canQuote = shape.text && node.flow && !typed.includes('\n');
    const message = `${subject} must be ${wanted}, not a ${node.kind}.`;
    return canQuote ? say(`${message} If this is text, put it in quotes.`, JSON.stringify(typed)) : say(message);
  }

  const joined = missingSpace(node, [...(shape.fields?.keys() ?? [])]);
  if (joined) return joined;
  const shown = `"${oneLine(node.text, 60)}"`;
  if (shape.role === 'check' || shape.role === 'evaluator') return bareName(node.text, shape, at, node);
  const choices = shape.values.map(String);
  const meant = /^(yes|on)$/i.test(node.text) && choices.includes('true') ? 'true' : nearest(node.text, choices);
  // Text in place of a list or a map may be a header or a command that holds a key, so it is not repeated.
  const isPrivate = typeof node.value === 'string' && (shape.item ?? shape.fields) !== undefined;
  const message = `${subject} must be ${wanted}, not ${isPrivate ? 'text' : shown}.`;
  if (meant === node.text || (shape.number && /^-?\d+(\.\d+)?$/.test(node.text))) {
    return say(`${message} Remove the quotes.`, node.text);
  }
  if (meant !== undefined) return say(`${message} Did you mean "${meant}"?`, meant);
  if (subject === '"command"' && /\s/.test(node.text)) {
    const words = /^[\w\s./=:@-]+$/.test(node.text) ? node.text.trim().split(/\s+/) : undefined;
    const advice = 'No shell reads it, so give each argument its own item, as in [node, agent.mjs].';
    return say(`${message} ${advice}`, words && flowText(words));
  }
  return shape.item?.text && node.style !== 'block' ? say(`${message} Put it in [ ].`, `[${typed}]`) : say(message);
}

/** A check or an evaluator that is written as one word, and may not be. */
function bareName(name: string, shape: Shape, at: Span, node: Node): Problem {
  const known = [...(shape.fields?.keys() ?? [])];
  const settings = shape.fields?.get(name);
  if (settings?.values.includes(true)) {
    const fixed = `${name}: true`;
    return problem('invalid-value', at, `Write "${fixed}".`, replacement(node, fixed, `Change to "${fixed}"`));
  }
  if (settings) return problem('invalid-value', at, `"${name}" needs a colon, and then ${describeShape(settings)}.`);
  const meant = nearest(name, known);
  const advice = meant ? `Did you mean "${meant}"?` : `The ${shape.role}s are ${known.join(', ')}.`;
  const fix = meant ? replacement(node, meant, `Change to "${meant}"`) : undefined;
  return problem('unknown-key', at, `Unknown ${shape.role} "${oneLine(name, 60)}". ${advice}`, fix);
}
