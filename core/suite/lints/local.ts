import { evaluatorName } from '../../evaluators/catalog';
import { schemaProblem } from '../../evaluators/json-schema';
import { regexProblem } from '../../evaluators/regex';
import { oneLine } from '../../util/format';
import { isObject, type JsonObject } from '../../util/json';
import { nearest } from '../../util/suggest';
import { PLACEHOLDERS } from '../placeholders';
import { problem, replacement, type Problem } from '../problems';
import { missingSpace, type Sighting, type ValueReader } from '../read/values';
import { lineEnd } from '../yaml/lines';
import { childOf, entriesOf, itemsOf, scalarsIn, textOf, type Node, type ScalarNode } from '../yaml/tree';
import { lintAssertion } from './assertions';
import { outputsInInputs, settingsInMatrix, speakersInTurns } from './swallowed';

const UNFILLED = new Set(Object.values(PLACEHOLDERS));

/** What is wrong with a piece whatever the rest of its file says, beyond what its schema finds. */
export function lintPiece(text: string, root: Node, reader: ValueReader, advice: boolean): Problem[] {
  const matrix = childOf(root, 'run_matrix');
  return [
    ...reader.plainTexts.flatMap((node) => placeholder(node) ?? []),
    ...reader.sightings.flatMap((sighting) => lintSighting(sighting, text, advice) ?? []),
    ...repeatedNames(matrix, 'matrix entry', (entry) => textOf(childOf(entry, 'name'))),
    ...settingsInMatrix(matrix),
    ...(matrix ? scalarsIn(matrix).flatMap((scalar) => unexpandedVariable(scalar) ?? []) : []),
    ...repeatedEvaluators(root),
  ];
}

function lintSighting({ role, node, value }: Sighting, text: string, advice: boolean): Problem | Problem[] | undefined {
  switch (role) {
    case 'regex': {
      const fault = typeof value === 'string' ? regexProblem(value) : undefined;
      return fault === undefined ? undefined : problem('invalid-regex', node, fault);
    }
    case 'json-schema': {
      const fault = isObject(value) ? schemaProblem(value) : undefined;
      const firstLine = { start: node.start, end: Math.min(node.end, lineEnd(text, node.start)) };
      return fault === undefined ? undefined : problem('invalid-schema', firstLine, fault);
    }
    case 'assertion':
    case 'forbidden':
      return lintAssertion(node, role === 'forbidden', text, advice);
    case 'check':
      return scalarsIn(node).flatMap((scalar) => curlyQuotes(scalar) ?? unexpandedVariable(scalar) ?? []);
    case 'case':
      return [
        ...misspeltInput(childOf(node, 'inputs')),
        ...outputsInInputs(node),
        ...speakersInTurns(node),
        ...repeatedEvaluators(childOf(node, 'outputs')),
      ];
    default:
      return undefined;
  }
}

function placeholder(node: ScalarNode): Problem | undefined {
  return UNFILLED.has(node.text)
    ? problem('placeholder', node, 'Replace this with your own words, or put it in quotes to keep it.')
    : undefined;
}

/** A word processor's quotes are part of the text, so `not_contains` would pass for ever. */
function curlyQuotes(node: ScalarNode): Problem | undefined {
  if (node.style !== 'plain' || !/^(“[^“”]*”|‘.*’)$/.test(node.text)) return undefined;
  const fix = replacement(node, JSON.stringify(node.text.slice(1, -1)), 'Change to straight quotes');
  return problem(
    'curly-quotes',
    node,
    'These curly quotes are part of the text that is checked. Use straight ones.',
    fix,
  );
}

function unexpandedVariable(node: ScalarNode): Problem | undefined {
  const variable = /\$\{env:\w+\}/.exec(node.text)?.[0];
  if (variable === undefined) return undefined;
  const message = `${variable} is expanded in "target" and "judge" only. Here it is taken as it is written.`;
  return problem('unexpanded-variable', node, message);
}

function misspeltInput(inputs: Node | undefined): Problem[] {
  if (childOf(inputs, 'query') ?? childOf(inputs, 'turns')) return [];
  return entriesOf(inputs).flatMap(({ key }) => {
    const joined = missingSpace(key, ['query', 'turns']);
    if (joined) return [joined];
    const meant =
      key.text[0]?.toLowerCase() === 'q' || /^turn/i.test(key.text) ? nearest(key.text, ['query', 'turns']) : undefined;
    if (meant === undefined) return [];
    const message = `"${key.text}" goes to the target as data, and the user says nothing. Did you mean "${meant}"?`;
    return [problem('misspelt-input', key, message, replacement(key, meant, `Change to "${meant}"`))];
  });
}

function repeatedEvaluators(parent: Node | undefined): Problem[] {
  return repeatedNames(childOf(parent, 'evaluators'), 'evaluator', (item) => {
    const [entry] = entriesOf(item);
    const name = textOf(childOf(entry?.value, 'name'));
    const options: JsonObject = name === undefined ? {} : { name };
    return entry ? evaluatorName({ key: entry.key.text, options }) : textOf(item);
  });
}

function repeatedNames(list: Node | undefined, noun: string, nameOf: (item: Node) => string | undefined): Problem[] {
  const seen = new Set<string>();
  return itemsOf(list).flatMap((item) => {
    const name = nameOf(item);
    if (name === undefined || (!seen.has(name) && seen.add(name))) return [];
    const message = `Another ${noun} is already named "${oneLine(name)}". Give this one a "name" of its own.`;
    return [problem('duplicate-name', childOf(item, 'name') ?? entriesOf(item)[0]?.key ?? item, message)];
  });
}
