import { CHECKS, EVALUATORS } from '../../evaluators/catalog';
import { problem, type Problem } from '../problems';
import { caseShape } from '../schema/suite';
import { childOf, entriesOf, itemsOf, textOf, type Entry, type Node } from '../yaml/tree';

/** `inputs` and matrix entries take any key, so what is indented into them by mistake would silently do nothing. */

const SUITE_SECTIONS = new Set(['target', 'judge', 'checks', 'evaluators', 'cases']);
const SPEAKER = /^(?:user|human|assistant|agent|ai|system)$/i;

function isExpectation({ key, value }: Entry): boolean {
  const isOutputsKey = (name: string) => caseShape.fields?.get('outputs')?.fields?.has(name);
  if (key.text === 'outputs') return entriesOf(value).some((entry) => isOutputsKey(entry.key.text));
  if (key.text === 'assertions' || key.text === 'forbidden') return value.kind === 'list';
  if (key.text === 'evaluators') {
    const names = itemsOf(value).flatMap((item) => textOf(item) ?? entriesOf(item).map((entry) => entry.key.text));
    return names.some((name) => EVALUATORS.has(name));
  }
  return (
    key.text === 'checks' &&
    itemsOf(value)
      .flatMap(entriesOf)
      .some((entry) => CHECKS.has(entry.key.text))
  );
}

export function outputsInInputs(caseNode: Node): Problem[] {
  const found = childOf(caseNode, 'outputs') ? undefined : entriesOf(childOf(caseNode, 'inputs')).find(isExpectation);
  if (!found) return [];
  const { key } = found;
  const advice = key.text === 'outputs' ? 'Line it up with "inputs"' : 'Move it under "outputs"';
  const message = `"${key.text}" is inside "inputs", so it goes to the agent and grades nothing. ${advice}, or add "outputs: {}" if it is the agent's.`;
  return [problem('misplaced-outputs', key, message)];
}

export function settingsInMatrix(matrix: Node | undefined): Problem[] {
  return itemsOf(matrix)
    .flatMap(entriesOf)
    .filter(({ key, value }) => SUITE_SECTIONS.has(key.text) && value.kind !== 'scalar')
    .map(({ key }) => {
      const message = `In a matrix entry, "${key.text}" only goes to the agent as config. The suite's own is at the top level.`;
      return problem('misplaced-setting', key, message);
    });
}

export function speakersInTurns(caseNode: Node): Problem[] {
  return itemsOf(childOf(caseNode, 'inputs', 'turns')).flatMap((turn) => {
    const key = turn.kind === 'map' && turn.sentence !== undefined ? turn.entries[0]?.key : undefined;
    if (!key || !SPEAKER.test(key.text)) return [];
    const message = `Every turn is sent as the user's message, "${key.text}:" included. Write only what the user says.`;
    return [problem('labelled-turn', key, message)];
  });
}
