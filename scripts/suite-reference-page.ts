import { classifyAssertion } from '../core/evaluators/assertion-patterns';
import { CHECKS, EVALUATORS } from '../core/evaluators/catalog';
import { LIMITS } from '../core/suite/limits';
import { CODES } from '../core/suite/problems';
import { BUILT_IN_DISTRACTORS, BUILT_IN_FAILURE_LABELS, BUILT_IN_TRAITS } from '../core/suite/schema/built-ins';
import { describeShape, FREE, isFree, shapeOf, type Shape } from '../core/suite/schema/shape';
import { caseShape, rootOf } from '../core/suite/schema/suite';
import { formatCount } from '../core/util/format';

const code = (text: string) => `\`${text}\``;
const suite = rootOf('suite', false).shape;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

/** One row for each key, down to `depth` maps. Checks and evaluators have sections of their own. */
function keyRows(shape: Shape, depth: number, prefix = ''): string[][] {
  const map = shape.fields?.size ? shape : shape.item;
  if (depth === 0 || isFree(shape) || map?.role === 'check' || map?.role === 'evaluator') return [];
  if (!map?.fields?.size) return shape.rest ? keyRows(shape.rest, depth, `${prefix}NAME.`) : [];
  return [...map.fields].flatMap(([key, field]) => [
    [code(prefix + key), describeShape(field) + (field.optional ? '' : ', required'), field.description ?? ''],
    ...keyRows(field, depth - 1, `${prefix}${key}.`),
  ]);
}

function keyTable(rows: string[][]): string {
  return rows.length > 0 ? table(['Key', 'Takes', 'Meaning'], rows) : '';
}

function setting(key: string): string {
  return `### ${key}\n\n${keyTable(keyRows(suite.fields?.get(key) ?? FREE, 3))}`;
}

function definitions(catalog: typeof CHECKS | typeof EVALUATORS, list: string): string {
  const firstWithTable = new Map<string, string>();
  return [...catalog.values()]
    .map(({ key, description, example, schema }) => {
      const shape = shapeOf(schema);
      const takes = list === 'checks' ? ` It takes ${describeShape(shape)}.` : '';
      const keys = keyTable(keyRows(shape, 2));
      const twin = firstWithTable.get(keys);
      if (keys && !twin) firstWithTable.set(keys, key);
      const settings = twin ? `Its keys are those of [${code(twin)}](#${twin}).` : keys;
      return `### ${key}\n\n${description}${takes}\n\n\`\`\`yaml\n${list}:\n  - ${example}\n\`\`\`\n\n${settings}`;
    })
    .join('\n\n');
}

function names(header: string[], meanings: Record<string, string>): string {
  return table(
    header,
    Object.entries(meanings).map(([name, meaning]) => [code(name), meaning]),
  );
}

const patternRows = ['X', 'Bonus: X', 'X OR Y', 'If C, X', 'Asks about X before Y'].map((text) => [
  code(text),
  classifyAssertion(text).reading,
]);

export const page = `<!-- Written by "node scripts/suite-reference.mjs". Edit the schema or scripts/suite-reference-page.ts. -->

# Suite reference

A suite is a \`*.cases.yaml\` or \`*.cases.yml\` file in UTF-8. It holds settings and \`cases\`, or only a list of cases.

\`\`\`yaml
target:
  command: [node, agent.mjs]
checks:
  - allowed_tools: [search_catalog, get_specs]
cases:
  - id: monitor-001
    inputs:
      query: Which 27-inch monitor under $400 charges a laptop at 90 W?
    outputs:
      assertions:
        - Recommends the Vela 27C OR the Orin U27
        - Bonus: mentions the height-adjustable stand
      checks:
        - called: { tool: search_catalog, args: { max_price: 400 } }
    metadata:
      traits: [constraint_satisfaction]
      goal: The best seller charges at only 65 W and must not be offered
\`\`\`

| Command | What it does |
|---|---|
| \`casetrace validate [PATH...]\` | Prints the [diagnostics](#diagnostics). It exits with 2 on an error, or with \`--strict\` on a warning too. |
| \`casetrace schema\` | Prints the JSON Schema of a suite, or with \`--defaults\` that of \`casetrace.yaml\`. |
| \`casetrace lsp --stdio\` | Starts the [language server](language-server.md). |

With no path, commands look under the working folder, and skip \`node_modules\` and what \`.gitignore\` files list.

## Defaults

The nearest \`casetrace.yaml\` at or above a suite's folder holds its defaults, and takes every setting but \`cases\`. The suite's value wins, except that \`checks\` add up, and \`traits\`, \`distractors\`, \`failure_labels\`, \`tools\` and \`prices\` merge by name. Paths start from the folder of the file that names them. \`\${env:NAME}\` is expanded in \`target\` and \`judge\` only.

## How the YAML is read

| Written | Read as |
|---|---|
| \`id: 007\`, \`contains: 1.10\`, \`equals: true\` | Where text is wanted, the text as typed. |
| \`- Bonus: mentions the stand\` | One sentence, with or without quotes. |
| \`contains: \\|\` and a block of text | In a check, the text without the line break at its end. |
| \`zip: 02134\`, \`phone: +15551234567\`, \`order: 12345678901234567890\` | In your own data, text, because a number would lose part of it. Other values keep their YAML 1.2 type. |
| \`checks:\` with nothing under it | The same as no \`checks\`. |
| Anchors, aliases and \`<<\` | As if written out. A verdict or diagnostic points at the alias, also where the text to mend is at the anchor. |
| A top-level key that starts with \`x-\` | Ignored: a place for anchors. |

## Settings

[Targets](targets.md), [capture](capture.md) and [judges](judges.md) have pages of their own.

${keyTable(keyRows(suite, 1))}

${['target', 'judge', 'tools', 'prices'].map(setting).join('\n\n')}

## Cases

${keyTable(keyRows(caseShape, 2))}

### Assertion patterns

${table(['Written as', 'Read as'], [...patternRows, ['An entry of `forbidden`', classifyAssertion('', true).reading]])}

### Built-in names

A trait is the capability under test, and a distractor is the trap that makes a case hard. Any other must be declared. Declaring a built-in name again replaces its description.

${names(['Trait', 'The agent'], BUILT_IN_TRAITS)}

${names(['Distractor', 'What misleads'], BUILT_IN_DISTRACTORS)}

${names(['Failure label', 'What went wrong'], BUILT_IN_FAILURE_LABELS)}

## Checks

A check is a map of one key. Where it takes a map, the table lists that map's keys. [Checks](checks.md) says how each decides.

${definitions(CHECKS, 'checks')}

## Evaluators

An evaluator is a name, or a map from its name to its settings.

${definitions(EVALUATORS, 'evaluators')}

## Diagnostics

A suite with an error does not run. A syntax error hides what else is wrong with its own line. Where indentation is at fault, or a value has several lines, it hides the section that it is in, such as \`outputs\`. Missing keys are reported once the case has no syntax error.

${table(
  ['Code', 'Severity', 'Meaning'],
  Object.entries(CODES).map(([name, [severity, meaning]]) => [code(name), severity, meaning]),
)}

## Limits

| What | At most |
|---|---|
| A file | ${formatCount(LIMITS.fileSize)} characters |
| Cases in a file | ${formatCount(LIMITS.cases)} |
| One case, or a file whose cases are in \`[ ]\` | ${formatCount(LIMITS.tokens)} YAML tokens |
| Nesting | ${LIMITS.nesting} levels |
| What one alias stands for | about ${formatCount(LIMITS.aliasSize)} characters |
| What all the aliases of a file stand for | about ${formatCount(LIMITS.aliasTotal)} characters |
| Errors and warnings shown for a file | ${formatCount(LIMITS.diagnostics)} |
| Hints shown for a file | ${LIMITS.hints} |
`;
