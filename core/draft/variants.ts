import * as z from 'zod';
import { askJson } from '../model/ask-json';
import type { ChatModel } from '../model/chat-model';
import { inputsOf } from '../run/inputs';
import { nextFreeId } from '../suite/edits/cases';
import { turnsOf, type Suite } from '../suite/suite';
import { messageOf, UserError } from '../util/errors';
import { didYouMean } from '../util/suggest';
import { ASSERTION_GUIDE, assertionReader, duplicateWarning, sentences, type Draft } from './draft';

const MOST_VARIANTS = 20;

export interface VariantRequest {
  case: string;
  distractor: string;
  count: number;
}

const replySchema = z.object({
  variants: z.array(z.object({ goal: z.string(), turns: sentences.min(1), assertions: sentences.min(1) })).min(1),
});

/** New cases that test what one case tests, with a distractor laid as a trap. The case's checks do not carry over. */
export async function draftVariants(
  { case: caseId, distractor, count }: VariantRequest,
  suite: Suite,
  judge: ChatModel | undefined,
  signal: AbortSignal,
): Promise<Draft> {
  const ids = suite.cases.map(({ id }) => id);
  const original = suite.cases.find(({ id }) => id === caseId);
  const distractors = Object.keys(suite.distractors);
  if (!original) throw new UserError(`${suite.file} has no case "${caseId}".${didYouMean(caseId, ids)}`);
  if (!distractors.includes(distractor)) {
    throw new UserError(`There is no distractor "${distractor}".${didYouMean(distractor, distractors)}`);
  }
  if (count > MOST_VARIANTS) throw new UserError(`Ask for at most ${MOST_VARIANTS} variants at a time.`);
  const turns = turnsOf(original.inputs);
  if (turns.length === 0) throw new UserError(`${caseId} has no "query" or "turns" to vary.`);
  if (!judge) throw new UserError('Drafting variants needs a model. Add `judge: { model: ... }` to the suite.');

  const instructions = [
    `You write ${count} variants of a test case for an AI agent. Each tests the same capability in new words,`,
    `and lays this trap for the agent: ${distractor} (${suite.distractors[distractor]}).`,
    'In "goal", say in one sentence what the trap is. In "turns", give the messages of the user in order.',
    ASSERTION_GUIDE,
  ].join('\n');
  const { checks, assertions } = original.grading;
  const data = {
    'messages of the user': JSON.stringify(turns),
    assertions: JSON.stringify(assertions.map(({ text, forbidden }) => (forbidden ? `Does not: ${text}` : text))),
    checks: JSON.stringify(checks.map(({ key, options }) => ({ [key]: options }))),
    goal: original.metadata.goal ?? '',
  };
  const reply = await askJson(judge, { instructions, data, schema: replySchema }, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new UserError(`The judge could not draft variants: ${messageOf(error)}`);
  });

  const further = Object.fromEntries(
    Object.entries(original.inputs).filter(([key]) => key !== 'query' && key !== 'turns'),
  );
  const { traits } = original.metadata;
  const advice = `${judge.name} drafted these without seeing your agent's data. Check each fact that they expect.`;
  const warnings: string[] = [];
  const cases = reply.value.variants.slice(0, count).map((variant) => {
    const id = nextFreeId(ids, `${caseId}-${distractor.replaceAll('_', '-')}-1`);
    const inputs = { ...inputsOf(variant.turns), ...further };
    ids.push(id);
    warnings.push(...duplicateWarning(suite, id, inputs, caseId));
    const metadata = {
      ...(traits.length > 0 && { traits }),
      distractors: [distractor],
      goal: variant.goal,
      source: 'synthetic',
    };
    return { id, inputs, outputs: { assertions: variant.assertions, ...assertionReader(suite) }, metadata };
  });
  return { cases, warnings, advice };
}
