import type { Json, JsonObject } from '../../../util/json';
import type { StepKind, Usage } from '../../trace';
import type { Utterance } from '../message/utterance';

/** What a span means, whichever convention or product recorded it. */
export interface Facts {
  /** Absent where nothing says what the span is. */
  kind?: StepKind;
  name?: string;
  input?: Json;
  output?: Json;
  /** The messages that went in and came out, where they are recorded apart from `input` and `output`. */
  prompt?: Utterance[];
  reply?: Utterance[];
  /** For a tool, the id of the model's request for it. */
  callId?: string;
  responseId?: string;
  /** Why the model stopped, in the producer's own word. */
  finish?: string;
  model?: string;
  usage?: Usage;
  cost?: number;
  /** A limit of the recorder dropped or shortened some of what it held. */
  cut?: boolean;
}

/** A span of any container. LangSmith's runs, Langfuse's observations and the like are read into it too. */
export interface Span {
  /** Lower-case hex for OpenTelemetry. Empty where the record names no trace. */
  traceId: string;
  id: string;
  parentId?: string;
  /** Its parent is in the calling process, and so need not be in the trace. */
  remoteParent?: boolean;
  name: string;
  /** Milliseconds since 1970, with fractions. */
  start?: number;
  end?: number;
  /** It is known to have ended, though not when. */
  ended?: boolean;
  /** The recorder says that it dropped some of the attributes or events. */
  cut?: boolean;
  /** Set, if only to empty text, where it failed. */
  error?: string;
  attributes: JsonObject;
  events: { name: string; attributes: JsonObject }[];
  resource?: JsonObject;
  /** What the container itself says, which wins over the attributes. */
  facts?: Facts;
}

export function hasEnded({ start, end, ended }: Span): boolean {
  return ended ?? (end !== undefined || start === undefined);
}
