import { costOfUsage } from '../evaluators/cost';
import type { Question, Vote } from '../evaluators/evaluator';
import { quoteFinder } from '../evaluators/judges/quotes';
import { recordOf, type JudgeRecord } from '../evaluators/judges/record';
import { takeVote } from '../evaluators/judges/vote';
import { unseenArguments, unseenSteps } from '../evaluators/missing-facts';
import { broken, roundScore, scored, ungraded, type Outcome } from '../evaluators/outcome';
import { prepareQuestion } from '../model/ask-json';
import { ModelError } from '../model/errors';
import { addUsage, toolCalls } from '../trace/queries';
import type { Trace, Usage } from '../trace/trace';
import type { Exchange, Sample } from '../trace/verdict';
import { messageOf } from '../util/errors';
import { formatCount, truncate } from '../util/format';
import type { Json } from '../util/json';
import type { JudgeCache } from './cache';
import type { Judge } from './judges';
import type { GradingTask } from './subject';

const LONGEST_KEPT_REPLY = 100_000;

const PREAMBLE =
  'You are grading the work of an AI agent. You are shown a record of it: the conversation, any steps that it took, ' +
  'and last its final answer.';

interface Drawn extends Sample {
  vote?: Vote;
  /** The raw reply, or the fault where there was none. */
  text: string;
  usage?: Usage;
}

function unseenCall(trace: Trace): string | undefined {
  return toolCalls(trace)
    .map((call) => unseenArguments(trace, call))
    .find(Boolean);
}

/** A verdict that rests on what the judge could not see is no verdict. */
function withhold(outcome: Outcome, question: Question, trace: Trace, record: JudgeRecord): Outcome {
  let gap: string | undefined;
  if (outcome.status === 'pass' && question.needsAllSteps) gap = unseenSteps(trace) ?? unseenCall(trace) ?? record.cut;
  if (outcome.status === 'fail' && question.unseenEvidence) gap = question.unseenEvidence(trace) ?? record.cut;
  if (gap === undefined) return outcome;
  return { ...outcome, ...ungraded(`${gap} On what it saw, the judge said: ${outcome.reason}`) };
}

function decide(median: number | undefined, drawn: Drawn[], { threshold }: Question): Outcome {
  const vote = drawn.find(({ score }) => score === median)?.vote;
  const doubted = drawn.find((each) => each.vote?.doubt && each.vote.score >= threshold)?.vote;
  if (vote && vote.score >= threshold && doubted?.doubt) return ungraded(doubted.doubt, { findings: doubted.findings });
  if (vote) return scored(vote.score, threshold, vote.reason, { findings: vote.findings, evidence: vote.evidence });
  const faults = drawn.flatMap(({ error }) => error ?? []);
  const open =
    faults.length < drawn.length
      ? `${faults.length} of ${drawn.length} samples broke, which leaves the vote open. `
      : '';
  return broken(`${open}${faults[0]}`, { threshold });
}

/** Puts one evaluator's question to its judge, as often as the vote needs. Rejects only on abort. */
export async function putToJudge(
  asked: Question,
  { model, samples, maxTraceChars }: Judge,
  { subject, trace, signal }: GradingTask,
  cache: JudgeCache | undefined,
): Promise<{ outcome: Outcome; exchange?: Omit<Exchange, 'evaluator'> }> {
  const answerLength = trace.output?.length ?? 0;
  if (answerLength > maxTraceChars) {
    const sizes = `${formatCount(answerLength)} characters, and the judge is shown at most ${formatCount(maxTraceChars)}`;
    return { outcome: ungraded(`The answer has ${sizes}. Raise max_trace_chars under \`judge\`.`) };
  }
  const record = recordOf(trace, subject.inputs, asked.showsSteps, maxTraceChars);
  const posed = (record.gap && asked.withGap?.(record.gap)) || asked;
  if ('status' in posed) return { outcome: posed };
  const question = posed;
  const instructions = [PREAMBLE, question.instructions, ...record.caveats].join('\n\n');
  const { request, read } = prepareQuestion({ instructions, data: record.data, schema: question.reply });
  const locate = quoteFinder(trace);

  function count(value: unknown): Omit<Drawn, 'text'> {
    const vote = question.score(value, locate);
    return { vote, score: roundScore(vote.score), reason: vote.doubt ?? vote.reason, findings: vote.findings };
  }

  async function draw(index: number): Promise<Drawn> {
    const file = cache?.fileOf(model, request, index);
    const kept = file === undefined ? undefined : cache?.read(file, read);
    if (kept) return { ...count(kept.value), text: kept.text, cached: true };
    let usage: Usage | undefined;
    try {
      const reply = await model.complete(request, signal);
      usage = reply.usage;
      const value = read(reply.text);
      if (file !== undefined) cache?.write(file, value);
      return { ...count(value), ...reply };
    } catch (error) {
      signal.throwIfAborted();
      const reply = error instanceof ModelError ? error.reply : undefined;
      return {
        score: null,
        error: messageOf(error),
        text: reply?.text ?? messageOf(error),
        usage: usage ?? reply?.usage,
      };
    }
  }

  const { median, samples: drawn } = await takeVote(samples, draw);
  const usage = addUsage(drawn.map((each) => each.usage));
  const unseen = question.showsSteps && trace.coverage !== 'complete';
  const notes = [record.cut, unseen && 'The judge could not see all the steps that the agent took.'];
  const outcome: Outcome = {
    ...withhold(decide(median, drawn, question), question, trace, record),
    samples: drawn.map(({ score, reason, findings, error, cached }) => ({ score, reason, findings, error, cached })),
    notes: notes.some(Boolean) ? notes.filter((note) => typeof note === 'string') : undefined,
    usage,
    cost_usd: costOfUsage(usage, model.name, subject.grading.prices),
  };
  const replies = drawn.map(({ text }) => truncate(text, LONGEST_KEPT_REPLY));
  return { outcome, exchange: { request: { model: model.name, messages: request.messages as Json }, replies } };
}
