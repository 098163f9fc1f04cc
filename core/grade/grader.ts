import { UNSEEN } from '../evaluators/assertion-patterns';
import { EVALUATORS, evaluatorName } from '../evaluators/catalog';
import type { CustomSettings } from '../evaluators/custom';
import type { CodeDefinition, JudgeDefinition } from '../evaluators/evaluator';
import type { EvaluatorUse, JudgeSettings } from '../evaluators/grading';
import { hidesSecret, HINGES_ON_SECRET, NO_ANSWER } from '../evaluators/missing-facts';
import { broken, ungraded, type Outcome } from '../evaluators/outcome';
import type { ChatModel } from '../model/chat-model';
import type { Environment } from '../system/environment';
import type { Trace } from '../trace/trace';
import type { Exchange, Verdict } from '../trace/verdict';
import { messageOf } from '../util/errors';
import { JudgeCache } from './cache';
import { gradeChecks } from './checks';
import type { CustomEvaluators } from './custom';
import { Judges, type JudgeSources } from './judges';
import type { GradingTask, Subject, GradingOptions } from './subject';

export const NO_JUDGE = 'No judge is set up. Add "judge: { model: ... }" to the suite or to casetrace.yaml.';

export interface GraderOptions extends JudgeSources {
  root: string;
  /** Without it, nothing is read from the cache or written to it. */
  cacheFolder?: string;
  redact: (text: string) => string;
}

interface Graded {
  outcome: Outcome;
  exchange?: Omit<Exchange, 'evaluator'>;
}

/** Applies checks and evaluators to traces. One serves a whole run. */
export class Grader {
  private readonly judges: Judges;
  private readonly cache?: JudgeCache;
  private custom?: Promise<CustomEvaluators>;

  constructor(private readonly options: GraderOptions) {
    const told = new Set<string>();
    const onNotice = (text: string) => {
      if (!told.has(text)) options.onNotice(text);
      told.add(text);
    };
    this.judges = new Judges({ ...options, onNotice });
    if (options.cacheFolder !== undefined) this.cache = new JudgeCache(options.cacheFolder, options.redact, onNotice);
  }

  /** The checks' verdicts in order, then the evaluators'. Rejects only on abort. */
  async grade(
    subject: Subject,
    trace: Trace,
    surroundings: GradingOptions,
  ): Promise<{ verdicts: Verdict[]; exchanges: Exchange[] }> {
    const { grading } = subject;
    const verdicts = gradeChecks(grading.checks, grading, trace, subject.inputs);
    const spareJudge = grading.judgeWhen === 'checks_pass' && verdicts.some(({ status }) => status === 'fail');
    const task = { subject, trace, ...surroundings };

    const pending = grading.evaluators.flatMap((use) => {
      const definition = EVALUATORS.get(use.key);
      if (!definition || (definition.kind === 'judge' && definition.appliesTo?.(grading) === false)) return [];
      const work =
        definition.kind === 'judge'
          ? this.judge(definition, use, task, spareJudge)
          : this.compute(definition, use, task);
      const settled = work.catch((error): Graded => {
        surroundings.signal.throwIfAborted();
        return { outcome: broken(messageOf(error)) };
      });
      return settled.then((graded) => ({ ...graded, use, by: definition.kind }));
    });

    const exchanges: Exchange[] = [];
    for (const { use, by, outcome, exchange } of await Promise.all(pending)) {
      const evaluator = evaluatorName(use);
      // The assertion that decided it says more than the line that turned the evaluator on.
      const unmet = outcome.findings?.filter(({ met, pattern }) => !met && pattern !== 'bonus');
      const deciding = unmet?.find(({ verdict }) => verdict !== UNSEEN) ?? unmet?.[0];
      const at = deciding?.at ?? (use.key === 'correctness' ? grading.assertions[0]?.at : undefined) ?? use.at;
      verdicts.push({ evaluator, by, ...outcome, at, ...(use.options.gate === false && { gate: false }) });
      if (exchange) exchanges.push({ evaluator, ...exchange });
    }
    return { verdicts, exchanges };
  }

  /** The model that would judge under these settings, for features that ask it other things. */
  judgeModel(settings: JudgeSettings | undefined, env: Environment): ChatModel | undefined {
    return this.judges.find(settings, env)?.model;
  }

  async close(): Promise<void> {
    this.cache?.trim();
    await (await this.custom)?.close();
  }

  private async judge(
    definition: JudgeDefinition,
    { options }: EvaluatorUse,
    task: GradingTask,
    spare: boolean,
  ): Promise<Graded> {
    const { subject, trace, env } = task;
    if (spare) return { outcome: ungraded('Not judged: a check failed, and judge_when is checks_pass.') };
    const question = definition.ask(options, trace, subject.grading);
    if ('status' in question) return { outcome: question };
    const judge = this.judges.find(
      subject.grading.judge,
      env,
      typeof options.model === 'string' ? options.model : undefined,
    );
    if (!judge) return { outcome: ungraded(NO_JUDGE) };
    if (!question.stepsOnly) {
      if (trace.output === null) return { outcome: ungraded(NO_ANSWER) };
      if (hidesSecret(trace, trace.output)) return { outcome: ungraded(HINGES_ON_SECRET) };
    }
    const { putToJudge } = await import('./judging');
    return putToJudge(question, judge, task, this.cache);
  }

  private async compute(definition: CodeDefinition, { options, at }: EvaluatorUse, task: GradingTask): Promise<Graded> {
    if (definition.grade) return { outcome: definition.grade(options, task.trace, task.subject.grading) };
    this.custom ??= import('./custom').then(({ CustomEvaluators }) => new CustomEvaluators(this.options.root));
    return { outcome: await (await this.custom).grade(options as CustomSettings, at, task) };
  }
}
