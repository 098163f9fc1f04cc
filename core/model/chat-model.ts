import type { Message, Usage } from '../trace/trace';
import type { JsonObject } from '../util/json';

export interface ChatRequest {
  messages: Message[];
  /** The JSON Schema that the reply should follow, for endpoints that can enforce one. */
  responseSchema?: { name: string; schema: JsonObject };
}

export interface ChatReply {
  text: string;
  usage?: Usage;
  /** The time that went on failed tries and on waiting between them. */
  retriedMs?: number;
}

/** A model behind an endpoint, or one that the editor lends. */
export interface ChatModel {
  name: string;
  /** Everything but the request that shapes a reply, and no secret. It is part of the cache key. */
  identity: string;
  /** Rejects where the model refused, was cut short or could not be reached. */
  complete(request: ChatRequest, signal: AbortSignal): Promise<ChatReply>;
}
