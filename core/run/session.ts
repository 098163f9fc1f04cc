import { dirname, resolve } from 'node:path';
import { EVALUATORS } from '../evaluators/catalog';
import { costOf } from '../evaluators/cost';
import type { Grading, JudgeSettings } from '../evaluators/grading';
import { validateCalls } from '../grade/checks';
import { Grader } from '../grade/grader';
import type { ChatModel } from '../model/chat-model';
import type { Body, SuiteRecord } from '../store/records';
import { Store } from '../store/store';
import type { AttemptRecord } from '../store/writer';
import { judgeFingerprint } from '../suite/case-fingerprint';
import type { TargetSettings } from '../suite/schema/target';
import type { Case, Suite } from '../suite/suite';
import type { Environment } from '../system/environment';
import { fingerprint } from '../system/fingerprint';
import { openTarget, type Target } from '../target/open';
import type { ResultKey } from '../trace/result-key';
import type { Trace } from '../trace/trace';
import type { Verdict } from '../trace/verdict';
import { UserError } from '../util/errors';
import { expandEnv, expandKnown, readDotEnv } from './environment';
import { localPathHider } from './local-paths';
import type { EngineOptions } from './options';
import type { Work } from './plan';
import { recordAttempt } from './record';
import { Redactor } from './redactor';
import { findSecrets } from './secrets';

/** A suite's settings with its environment applied. */
interface Prepared {
  env: Environment;
  judge?: JudgeSettings;
  /** Suites with the same `identity` share the target's workers. */
  target?: { settings: TargetSettings; folder: string; identity: string };
  secrets: string[];
}

function asksJudge(grading: Grading): boolean {
  return grading.evaluators.some(({ key }) => {
    const definition = EVALUATORS.get(key);
    return definition?.kind === 'judge' && definition.appliesTo?.(grading) !== false;
  });
}

const expandJudge = (suite: Suite, env: Environment) =>
  expandEnv(suite.grading.judge, env, `The judge of ${suite.file}`);

function prepare(suite: Suite, { root, env: inherited }: EngineOptions, use: 'run' | 'grade'): Prepared {
  const dotEnv = readDotEnv(suite, root);
  const env = { ...dotEnv, ...inherited };
  // A judge in casetrace.yaml also reaches the suites that only have checks, and those run without its variables.
  const needsJudge = [suite, ...suite.cases].some(({ grading }) => asksJudge(grading));
  const judge = needsJudge ? expandJudge(suite, env) : expandKnown(suite.grading.judge, env);
  let target: Prepared['target'];
  if (use === 'run') {
    if (!suite.target) {
      throw new UserError(
        `${suite.file} has no target, so there is nothing to run. Add one there or in casetrace.yaml, such as:\n` +
          'target:\n  command: [node, agent.mjs]',
      );
    }
    const { settings, at } = suite.target;
    const place = {
      settings: expandEnv(settings, env, `The target of ${suite.file}`),
      folder: resolve(root, dirname(at.file)),
    };
    // The folders of the two files decide the environment.
    target = { ...place, identity: JSON.stringify([place, suite.configFile, dirname(suite.file)]) };
  }
  // Grading calls no target, but the cases that it stores again may hold the target's secrets.
  const settings = [judge, expandKnown(suite.target?.settings, env), suite.matrix];
  const secrets = [...findSecrets(dotEnv), ...findSecrets(env, settings)];
  return { env, judge, target, secrets };
}

/** What the attempts of one run share: targets, the grader, and the secrets to keep out of storage. */
export class Session {
  readonly store: Store;
  readonly redactor: Redactor;
  private readonly prepared: Map<Suite, Prepared>;
  private readonly grader: Grader;
  private readonly hidePaths: (body: Body) => Body;
  private readonly targets = new Map<string, Promise<Target>>();

  /** Throws before anything runs where a suite lacks a target or a variable. Grading alone needs no target. */
  constructor(
    suites: Iterable<Suite>,
    readonly options: EngineOptions,
    use: 'run' | 'grade',
  ) {
    const { root, env, storedKeys = {}, fallbackJudge } = options;
    this.store = new Store(root);
    this.hidePaths = localPathHider(root);
    this.prepared = new Map([...new Set(suites)].map((suite) => [suite, prepare(suite, options, use)]));
    this.redactor = new Redactor([
      ...findSecrets(env, { keys: Object.values(storedKeys) }),
      ...[...this.prepared.values()].flatMap(({ secrets }) => secrets),
    ]);
    this.grader = new Grader({
      root,
      cacheFolder: options.cache === false ? undefined : this.store.cacheFolder,
      redact: this.redactor.fragments,
      onNotice: (message) => this.notice(message),
      storedKeys,
      fallbackJudge,
    });
  }

  get suites(): Suite[] {
    return [...this.prepared.keys()];
  }

  notice(message: string): void {
    this.options.onEvent?.({ type: 'notice', message: this.redactor.text(message) });
  }

  /** Fingerprints are taken without secrets, so a new key is not a new target or judge. */
  recordOf(suite: Suite): SuiteRecord {
    const { target, judge = this.options.fallbackJudge } = this.settingsOf(suite);
    const lent = judge && 'complete' in judge ? judge : undefined;
    return {
      file: suite.file,
      name: suite.name,
      target_fingerprint: target && fingerprint(this.redactor.json([target.settings, suite.matrix])),
      judge_fingerprint: judge && fingerprint(lent?.identity ?? this.redactor.json(judge)),
      written_judge_fingerprint: judgeFingerprint(suite.grading),
      written_target_fingerprint: fingerprint(suite.target?.settings),
      written_entry_fingerprints: suite.matrix.map(fingerprint),
      judge_model: judge && ('model' in judge ? judge.model : judge.name),
      traits: suite.traits,
      distractors: suite.distractors,
      failure_labels: suite.failureLabels,
      handoff_tools: suite.handoffTools,
    };
  }

  /** Settings that can work for no case are refused here, before a run is stored. */
  async openTargets(): Promise<void> {
    await Promise.all(this.suites.map((suite) => this.targetOf(suite)));
  }

  async callAgent({ suite, case: each, entry }: Work, attempt: number, signal: AbortSignal): Promise<Body> {
    const target = await this.targetOf(suite);
    const request = { case: each.id, inputs: each.inputs, config: entry, attempt };
    const { trace, log, servedBefore } = await target.attempt(request, { timeoutMs: suite.timeoutMs, signal });
    const snapshot = { inputs: each.inputs, goal: each.metadata.goal, config: entry ?? undefined };
    return { case: snapshot, trace, verdicts: [], log: log || undefined, served_before: servedBefore };
  }

  /** Grades a trace as `subject` demands. An agent that broke has nothing to grade. */
  async grade(suite: Suite, subject: Omit<Case, 'at'>, body: Body, signal: AbortSignal): Promise<Body> {
    const { trace } = body;
    if (trace.error !== undefined)
      return { ...body, verdicts: [targetFault(suite, trace.error)], exchanges: undefined };
    const { env } = this.settingsOf(suite);
    const grading = { ...subject.grading, judge: asksJudge(subject.grading) ? expandJudge(suite, env) : undefined };
    const { verdicts, exchanges } = await this.grader.grade({ ...subject, grading }, trace, { env, signal });
    return { ...body, verdicts, exchanges: exchanges.length > 0 ? exchanges : undefined };
  }

  record(key: ResultKey, attempt: number, body: Body, grading: Grading): AttemptRecord {
    return recordAttempt({ ...key, attempt }, this.hidePaths(body), this.redactor, figuresOf(body.trace, grading));
  }

  /** The suite's judge, or the fallback where there is no suite or it names none. */
  judgeOf(suite: Suite | undefined): ChatModel | undefined {
    const { env } = suite ? this.settingsOf(suite) : this.options;
    return this.grader.judgeModel(suite && expandJudge(suite, env), env);
  }

  async closeAfter<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = await this.closeOnFault(work);
    await this.close();
    return result;
  }

  /** A refusal may quote a model or a setting, so it is redacted. */
  async closeOnFault<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      await this.close();
      throw error instanceof UserError ? new UserError(this.redactor.text(error.message)) : error;
    }
  }

  async close(): Promise<void> {
    const closing = [...this.targets.values()].map(async (target) => (await target).close());
    this.targets.clear();
    await Promise.allSettled([...closing, this.grader.close()]);
  }

  private settingsOf(suite: Suite): Prepared {
    const prepared = this.prepared.get(suite);
    if (!prepared) throw new Error(`${suite.file} is not part of this session.`);
    return prepared;
  }

  private targetOf(suite: Suite): Promise<Target> {
    const { target, env } = this.settingsOf(suite);
    if (!target) throw new Error('This session only grades.');
    const { settings, folder, identity } = target;
    const opened = this.targets.get(identity) ?? openTarget(settings, { folder, root: this.store.root, env });
    this.targets.set(identity, opened);
    return opened;
  }
}

function targetFault(suite: Suite, reason: string): Verdict {
  return { evaluator: 'target', by: 'code', status: 'error', score: null, reason, at: suite.target?.at };
}

function figuresOf(trace: Trace, { prices, tools }: Grading) {
  return { costUsd: costOf(trace, prices), calls: validateCalls(trace, tools) };
}
