import { editorHost } from '../hosts/editor-host';
import { reportHost } from '../hosts/report-host';
import type { Intent } from '../protocol/intents';
import { hostMessageSchema, type HostMessage, type PageMessage } from '../protocol/messages';
import type { AnswerOf, ParamsOf, QueryName } from '../protocol/queries';

export const host = editorHost() ?? reportHost();

type Notice = Extract<HostMessage, { type: 'show' | 'changed' }>;

const listeners = new Set<(notice: Notice) => void>();
const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
// A page that was reloaded must not take the answer to its predecessor's question for its own.
let lastId = Date.now() * 1000;

host.listen((data) => {
  const message = hostMessageSchema.safeParse(data).data;
  if (!message) return;
  if (!('id' in message)) return listeners.forEach((listener) => listener(message));
  const asker = waiting.get(message.id);
  waiting.delete(message.id);
  if (message.type === 'answer') asker?.resolve(message.value);
  else asker?.reject(new Error(message.message));
});

/** Gives the function that stops listening. */
export function onNotice(listener: (notice: Notice) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function request(message: (id: number) => PageMessage): Promise<unknown> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    host.send(message(lastId));
  });
}

export function ask<Name extends QueryName>(name: Name, params: ParamsOf<Name>): Promise<AnswerOf<Name>> {
  return request((id) => ({ type: 'query', id, name, params })) as Promise<AnswerOf<Name>>;
}

/** Resolves to whether it was done. Where it was not, the editor has told the user why. */
export function intend(intent: Intent): Promise<boolean> {
  return request((id) => ({ type: 'intent', id, intent })).then(
    () => true,
    () => false,
  );
}
