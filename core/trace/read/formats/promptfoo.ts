import { oneLine } from '../../../util/format';
import { asText, canonicalJson, isObject, type JsonObject } from '../../../util/json';
import type { Verdict } from '../../verdict';
import { readUtterances } from '../message/shapes';
import { conversationOf } from '../message/utterance';
import { countOf, readUsage } from '../usage';
import { decoded, idOf, known, numberOf, objectOf, objectsOf, textOf } from '../values';
import { checkDepth } from '../limits';
import type { Format } from './format';
import { isMessageList, traceWithoutSteps } from './records';
import { brokenVerdict, importedVerdict } from './scores';

/** promptfoo's `failureReason` where the provider broke, and not an assertion. */
const PROVIDER_ERROR = 2;

function verdictOf(evaluator: string, { pass, score, reason }: JsonObject): Verdict {
  return importedVerdict(evaluator, pass === true ? 'pass' : 'fail', numberOf(score), textOf(reason) ?? '');
}

/** Weights and thresholds can pass a test with a failed assertion, so the test's own result alone decides. */
function verdictsOf(result: JsonObject): Verdict[] {
  const grading = objectOf(result.gradingResult);
  const components = objectsOf(grading.componentResults);
  const unasserted = components.length === 0 && (result.gradingResult === null || grading.reason === 'No assertions');
  if (result.success === true && unasserted) return [];
  // The members of an assertion set are listed inside it and again beside it.
  const members = new Set(components.flatMap((set) => objectsOf(set.componentResults).map(canonicalJson)));
  const assertions = components.filter((component) => !members.has(canonicalJson(component)));
  const overall = {
    pass: result.success ?? false,
    score: result.score ?? null,
    reason: grading.reason ?? result.error ?? null,
  };
  return [
    verdictOf('promptfoo', overall),
    ...assertions.map((each) => ({
      ...verdictOf(textOf(objectOf(each.assertion).type) ?? 'assert-set', each),
      gate: false,
    })),
  ];
}

/** One test's result for one prompt and provider. */
export const readPromptfooResult: Format = (result, sink) => {
  if (typeof result.success !== 'boolean' || !isObject(result.prompt) || !isObject(result.vars ?? result.testCase))
    return false;
  checkDepth(result);
  const [response, test, provider] = [objectOf(result.response), objectOf(result.testCase), objectOf(result.provider)];
  const prompt = decoded(result.prompt.raw);
  const conversation = conversationOf(
    readUtterances(isMessageList(prompt) ? prompt : asText(result.prompt.raw), 'user'),
  );
  const trace = traceWithoutSteps(conversation, response.output);
  const broke = result.failureReason === PROVIDER_ERROR || (response.output == null && result.gradingResult == null);
  trace.error = broke ? (textOf(result.error ?? response.error) ?? 'The provider gave no output.') : undefined;
  trace.usage = readUsage(response.tokenUsage);
  trace.cost_usd = countOf(response.cost ?? result.cost) || undefined;
  // A cached reply's latency is the cache's.
  trace.latency_ms = response.cached === true ? undefined : countOf(result.latencyMs);

  const [row, column] = [countOf(result.testIdx), countOf(result.promptIdx)];
  const name = textOf(provider.label) ?? textOf(provider.id);
  const description = textOf(test.description ?? result.description);
  sink.trace({
    format: 'promptfoo',
    id: idOf(result.id),
    trace,
    case: row === undefined ? undefined : `test-${row + 1}${description ? ` ${oneLine(description, 80)}` : ''}`,
    config: name && column ? `${name} #${column + 1}` : name,
    verdicts: trace.error === undefined ? verdictsOf(result) : [brokenVerdict(trace.error)],
    metadata: known({ ...objectOf(test.metadata), vars: result.vars ?? test.vars, prompt: result.prompt.label }),
  });
  return true;
};
