import type { JudgeSettings } from '../evaluators/grading';
import { addressOf, baseUrlOf } from '../model/access';
import type { ChatModel, ChatReply, ChatRequest } from '../model/chat-model';
import { ModelError, ModelUnavailable } from '../model/errors';
import { openChatModel } from '../model/open';
import type { Environment } from '../system/environment';
import { cancellable, TIMED_OUT, timedOut } from '../system/limits';

const USUAL_SAMPLES = 3;
const USUAL_TIMEOUT_MS = 120_000;
const USUAL_TRACE_CHARS = 100_000;
/** Ollama drops without a word what does not fit its context, which is 4,096 tokens unless the user raised it. */
const OLLAMA = { port: '11434', traceChars: 8000 };

export interface Judge {
  model: ChatModel;
  samples: number;
  maxTraceChars: number;
}

export interface JudgeSources {
  /** Keys by the base URL that each is bound to. */
  storedKeys?: Record<string, string>;
  /** The judge of suites that name none. */
  fallbackJudge?: JudgeSettings | ChatModel;
  onNotice: (text: string) => void;
}

/** A model that the editor lends has no deadline of its own. */
function withDeadline(model: ChatModel): ChatModel['complete'] {
  return async (request, signal) => {
    const limits = { timeoutMs: USUAL_TIMEOUT_MS, signal };
    const reply = await cancellable((ownSignal) => model.complete(request, ownSignal), limits);
    if (reply === TIMED_OUT) throw new ModelError(timedOut(model.name, limits));
    return reply;
  };
}

/** The judges of one run. Each is opened once, so that what one request learns about its endpoint holds for the rest. */
export class Judges {
  private readonly opened = new WeakMap<Environment, Map<string, Judge>>();
  private lent?: Judge;

  constructor(private readonly sources: JudgeSources) {}

  /** `model` is an evaluator's own choice at the same endpoint. Throws where the endpoint's URL is not one. */
  find(named: JudgeSettings | undefined, env: Environment, model?: string): Judge | undefined {
    const settings = named ?? this.sources.fallbackJudge;
    if (!settings) return undefined;
    if ('complete' in settings) return (this.lent ??= this.lend(settings));

    const chosen = { ...settings, model: model ?? settings.model };
    const judges = this.opened.get(env) ?? new Map<string, Judge>();
    const key = JSON.stringify(chosen);
    const judge = judges.get(key) ?? this.open(chosen, env);
    this.opened.set(env, judges.set(key, judge));
    return judge;
  }

  private open(settings: JudgeSettings, env: Environment): Judge {
    const url = baseUrlOf(settings, env);
    const stored = Object.entries(this.sources.storedKeys ?? {});
    const key = stored.find(([base_url]) => addressOf(baseUrlOf({ base_url }, env)) === addressOf(url))?.[1];
    const model = openChatModel(settings, { env, key, timeoutMs: settings.timeout_ms ?? USUAL_TIMEOUT_MS });
    return {
      model: this.stoppable(model, (request, signal) => model.complete(request, signal)),
      samples: settings.samples ?? USUAL_SAMPLES,
      maxTraceChars: settings.max_trace_chars ?? (url.port === OLLAMA.port ? OLLAMA.traceChars : USUAL_TRACE_CHARS),
    };
  }

  private lend(model: ChatModel): Judge {
    return {
      model: this.stoppable(model, withDeadline(model)),
      samples: USUAL_SAMPLES,
      maxTraceChars: USUAL_TRACE_CHARS,
    };
  }

  private stoppable({ name, identity }: ChatModel, send: ChatModel['complete']): ChatModel {
    let stopped: ModelUnavailable | undefined;
    const complete = async (request: ChatRequest, signal: AbortSignal): Promise<ChatReply> => {
      if (stopped) throw stopped;
      try {
        return await send(request, signal);
      } catch (error) {
        if (error instanceof ModelUnavailable && !stopped) {
          stopped = error;
          this.sources.onNotice(`Judging has stopped. ${error.message}`);
        }
        throw error;
      }
    };
    return { name, identity, complete };
  }
}
