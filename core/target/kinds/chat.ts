import type { ChatModel } from '../../model/chat-model';
// Loaded with this file, so that the first attempts do not count its loading as latency.
import '../../model/client';
import { ModelRefused } from '../../model/errors';
import { openChatModel } from '../../model/open';
import { chatEntrySchema, type ChatSettings } from '../../suite/schema/target';
import type { MatrixEntry } from '../../suite/suite';
import type { Environment } from '../../system/environment';
import { cancellable, TIMED_OUT, timedOut } from '../../system/limits';
import type { Message } from '../../trace/trace';
import { messageOf, UserError } from '../../util/errors';
import type { Agent, AgentSession } from '../agent';

/** Request fields that a matrix entry may hold as they are, beside the target's own settings. */
const REQUEST_FIELDS = ['top_p', 'max_tokens', 'max_completion_tokens', 'reasoning_effort', 'verbosity', 'stop'];

function settingsFor(base: ChatSettings, entry: MatrixEntry | null): ChatSettings {
  if (!entry) return base;
  const own = chatEntrySchema.parse(entry);
  const fields = Object.fromEntries(Object.entries(entry).filter(([key]) => REQUEST_FIELDS.includes(key)));
  // A key or a header belongs to one endpoint, and must not follow an entry to another.
  const sameEndpoint = own.base_url === undefined || own.base_url === base.base_url;
  const inherited = sameEndpoint ? base : { ...base, api_key_env: undefined, headers: undefined };
  return { ...inherited, ...own, extra: { ...base.extra, ...fields, ...own.extra } };
}

const refusalOrFault = (error: unknown) => (error instanceof ModelRefused && error.reply) || messageOf(error);

function sessionWith(model: ChatModel, { model: name, system }: ChatSettings): AgentSession {
  const prompt: Message[] = system === undefined ? [] : [{ role: 'system', content: system }];
  return {
    system,
    async send(request, limits) {
      const said: Message[] =
        request.messages.length > 0 ? request.messages : [{ role: 'user', content: JSON.stringify(request.inputs) }];
      const start = performance.now();
      const result = await cancellable(
        (signal) => model.complete({ messages: [...prompt, ...said] }, signal).catch(refusalOrFault),
        limits,
      );
      // A rate limit says nothing about how fast the model answers.
      const retriedMs = typeof result === 'object' ? (result.retriedMs ?? 0) : 0;
      const elapsedMs = performance.now() - start - retriedMs;
      if (result === TIMED_OUT) return { fault: timedOut('The model', limits), log: '', elapsedMs };
      if (typeof result === 'string') return { fault: result, log: '', elapsedMs };
      const { text: output, usage } = result;
      const step = {
        id: 1,
        kind: 'llm',
        name,
        model: name,
        input: said.at(-1)?.content,
        output,
        status: 'ok',
        start_ms: 0,
        end_ms: elapsedMs,
        usage,
      } as const;
      return {
        reply: { output },
        log: '',
        elapsedMs,
        captured: { steps: [step], coverage: 'complete', usage, model: name },
      };
    },
  };
}

/** A bare model. It has no tools, so its one call is its whole trajectory. */
export function chatAgent(base: ChatSettings, env: Environment): Agent {
  const sessions = new Map<string | undefined, AgentSession>();
  function open(entry: MatrixEntry | null): AgentSession {
    try {
      const settings = settingsFor(base, entry);
      return sessionWith(openChatModel(settings, { env }), settings);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { send: () => Promise.resolve({ fault: error.message, log: '', elapsedMs: 0 }) };
    }
  }
  return {
    begin({ config }) {
      const session = sessions.get(config?.name) ?? open(config);
      sessions.set(config?.name, session);
      return session;
    },
  };
}
