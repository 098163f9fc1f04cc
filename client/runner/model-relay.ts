import type { ChatModel, ChatReply, ChatRequest } from '../../core/model/chat-model';
import { ModelError, ModelUnavailable } from '../../core/model/errors';
import type { FromRunner, JudgeChoice, ToRunner } from './protocol';

type Answer = Extract<ToRunner, { type: 'chatReply' | 'chatFault' }>;

/** The runner's end of a model that lives in the editor. */
export class ModelRelay {
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private lastId = 0;

  constructor(private readonly send: (message: FromRunner) => void) {}

  model({ vendor, id, name }: Extract<JudgeChoice, { kind: 'editor' }>): ChatModel {
    return {
      name,
      identity: JSON.stringify(['editor', vendor, id]),
      complete: (request, signal) => this.ask(request, signal),
    };
  }

  settle(answer: Answer): void {
    this.waiting.get(answer.id)?.(answer);
  }

  private async ask({ messages }: ChatRequest, signal: AbortSignal): Promise<ChatReply> {
    signal.throwIfAborted();
    const id = ++this.lastId;
    const answer = await new Promise<Answer | undefined>((resolve) => {
      const abandon = () => resolve(undefined);
      signal.addEventListener('abort', abandon, { once: true });
      this.waiting.set(id, (received) => {
        signal.removeEventListener('abort', abandon);
        resolve(received);
      });
      this.send({ type: 'chat', id, messages });
    });
    this.waiting.delete(id);
    if (!answer) {
      this.send({ type: 'chatCancel', id });
      throw signal.reason;
    }
    if (answer.type === 'chatFault') throw new (answer.lasting ? ModelUnavailable : ModelError)(answer.message);
    return { text: answer.text };
  }
}
