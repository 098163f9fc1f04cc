import { CompletionItemKind } from 'vscode-languageserver';
import { caseIds, nextFreeId } from '../../core/suite/edits/cases';
import { flowText, styleOf } from '../../core/suite/edits/style';
import { PLACEHOLDERS } from '../../core/suite/placeholders';
import type { SourceFile } from '../source-file';
import { escapeSnippet, type Offer } from './offer';
import { knownValues, ownInputs } from './own-inputs';

interface CaseKind {
  label: string;
  /** It has assertions, where the others have checks. */
  judged: boolean;
  hasTurns?: boolean;
}

/** What every kind of new case starts from, as YAML. */
interface Start {
  id: string;
  /** The suite's own keys, each with its usual value. */
  inputs: [key: string, value: string][];
  /** False in a suite whose inputs are only structured data. */
  hasQuery: boolean;
}

/** A suite that names no judge is first offered a case that needs none. */
export function newCaseOffers(file: SourceFile, inFlow: boolean): Offer[] {
  const judged = file.context.settings.judge !== undefined;
  const kinds: CaseKind[] = [
    { label: 'new case', judged },
    { label: `new case with ${judged ? 'checks' : 'assertions'}`, judged: !judged },
    { label: 'new case with turns', judged, hasTurns: true },
  ];
  const id = nextFreeId(caseIds(file.document));
  const start = { id: flowText(id), ...usualInputs(file) };
  return kinds.map((kind) => ({
    label: kind.label,
    kind: CompletionItemKind.Snippet,
    snippet: snippetOf(file, start, kind, inFlow),
    detail: id,
  }));
}

/** The keys that the target needs, and those that most cases have. */
function usualInputs(file: SourceFile): Omit<Start, 'id'> {
  const { tally } = file.document;
  // The case that is being typed is counted too, and has no inputs yet.
  const usual = ownInputs(file).filter(({ cases, isRequired }) => isRequired || 2 * cases >= tally.cases);
  return {
    inputs: usual.map(({ key }) => [flowText(key), flowText(knownValues(file, key)[0]?.[0] ?? PLACEHOLDERS.input)]),
    hasQuery: !usual.some(({ cases }) => cases > 0) || tally.input.has('query') || tally.input.has('turns'),
  };
}

function snippetOf(file: SourceFile, start: Start, { judged, hasTurns }: CaseKind, inFlow: boolean): string {
  let stops = 0;
  const stop = (text: string) => `\${${++stops}:${escapeSnippet(text)}}`;
  const id = stop(start.id);
  const turns = hasTurns ? [stop(PLACEHOLDERS.query), stop(PLACEHOLDERS.followUp)] : undefined;
  const inputs = [
    ...(start.hasQuery && !turns ? [`query: ${stop(PLACEHOLDERS.query)}`] : []),
    ...start.inputs.map(([key, value]) => `${escapeSnippet(key)}: ${stop(value)}`),
  ];
  const [key, demand] = judged
    ? ['assertions', stop(PLACEHOLDERS.assertion)]
    : ['checks', `contains: ${stop(PLACEHOLDERS.phrase)}`];
  if (inFlow) {
    const entries = [...(turns ? [`turns: [${turns.join(', ')}]`] : []), ...inputs];
    return `{ id: ${id}, inputs: { ${entries.join(', ')} }, outputs: { ${key}: [${demand}] } }`;
  }

  const { indent, indentsLists } = styleOf(file.document);
  const step = ' '.repeat(indent);
  const dash = `${step}${indentsLists ? step : ''}- `;
  const traits = [...file.context.names.trait.keys()].filter((name) => /^[\w-]+$/.test(name));
  return [
    `id: ${id}`,
    'inputs:',
    ...(turns ? [`${step}turns:`, ...turns.map((turn) => dash + turn)] : []),
    ...inputs.map((entry) => step + entry),
    'outputs:',
    `${step}${key}:`,
    dash + demand,
    'metadata:',
    `${step}traits: [\${${++stops}|${traits.join(',')}|}]`,
    `${step}goal: ${stop(PLACEHOLDERS.goal)}`,
  ].join('\n');
}
