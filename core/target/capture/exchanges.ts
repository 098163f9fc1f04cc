import { startOf } from '../../system/log';
import { spanOfModelCall, traceOfSpans, type Span } from '../../trace/read/spans';
import { objectOf, textOf } from '../../trace/read/values';
import { messageOf } from '../../util/errors';
import { isObject, tryParseJson, type Json } from '../../util/json';
import { isEventStream, readEvents, reportsError } from '../events';
import { totalsOf, trajectoryOf, unknownTrajectory, withGap, type Trajectory } from '../trajectory';
import { foldAnthropic, foldChat, foldResponses } from './streams';

/** A POST that went through the proxy. It is filled in as it goes. */
export interface Exchange {
  path: string;
  start: number;
  /** Absent while it is under way. */
  end?: number;
  request?: string;
  status?: number;
  contentType?: string;
  response?: string;
  /** Why the response is missing or cut short. */
  fault?: string;
}

export const now = (): number => performance.timeOrigin + performance.now();

const APIS = [
  { path: /\/chat\/completions\/?$/, holds: 'choices', fold: foldChat },
  { path: /\/responses\/?$/, holds: 'output', fold: foldResponses },
  { path: /^(\/v1)?\/messages\/?$/, holds: 'content', fold: foldAnthropic },
];
type Api = (typeof APIS)[number];

/** Calls that cannot ask for a tool, and are no step of the agent's. */
const INERT = /\/(embeddings|moderations|count_tokens|input_tokens|files|conversations|images\/\w+|audio\/\w+)$/;

const NO_CALLS =
  'No model call came through the proxy. The agent must take its base URL from OPENAI_BASE_URL or ANTHROPIC_BASE_URL: ' +
  'a URL in its code wins over those, and so does a .env file that it loads with override.';

/** A call that the API refused is a failed step, and hides nothing. One that we could not read to its end is a gap. */
function readResponse(exchange: Exchange, api: Api): { response?: Json; error?: string; gap?: string } {
  const { end, status, contentType, response: body = '', fault } = exchange;
  if (end === undefined)
    return { error: 'It had not ended.', gap: 'A model call was still under way when the agent ended.' };
  if (status === undefined) return { error: fault };
  if (status >= 400) return { error: `HTTP ${status}: ${startOf(body)}` };
  if (status >= 300)
    return {
      error: `HTTP ${status}`,
      gap: 'The upstream redirected a model call past the proxy. Set upstream to its final URL.',
    };
  if (isEventStream(contentType)) {
    const events = readEvents(body);
    const { response, whole } = api.fold(events);
    const failure = events.find(reportsError);
    if (whole && !failure) return { response, error: textOf(objectOf(response.error).message) };
    return {
      response,
      error: failure ? startOf(failure.text) : 'Its stream broke off.',
      gap: "A model's reply broke off before its end.",
    };
  }
  const response = tryParseJson(body);
  if (isObject(response) && response.error) return { error: startOf(JSON.stringify(response.error)) };
  // A response that runs in the background is fetched later, by a request that is not recorded.
  const later = isObject(response) && (response.status === 'queued' || response.status === 'in_progress');
  if (isObject(response) && api.holds in response && !later) return { response };
  return { error: fault ?? `Unexpected response: ${startOf(body)}`, gap: "A model's reply could not be read." };
}

/** Model calls as steps, with the tool calls that they asked for and the results that later requests carried. */
export function trajectoryOfExchanges(exchanges: Exchange[], answered: boolean): Trajectory {
  const spans: Span[] = [];
  let gap = answered ? undefined : 'The agent did not finish.';
  for (const exchange of exchanges) {
    const { path, start, end = now() } = exchange;
    const api = APIS.find((known) => known.path.test(path));
    if (!api) {
      if (!INERT.test(path))
        gap ??= `The agent called ${path}, which the proxy forwards but cannot read. Try capture: otlp.`;
      continue;
    }
    const { response, error, gap: missed } = readResponse(exchange, api);
    gap ??= missed;
    const request = tryParseJson(exchange.request ?? '') ?? null;
    spans.push(spanOfModelCall({ id: String(spans.length + 1), request, response, start, end, error }));
  }
  if (spans.length === 0) return unknownTrajectory((answered ? gap : undefined) ?? NO_CALLS);
  try {
    const read = trajectoryOf(traceOfSpans(spans));
    const trajectory = { ...read, ...totalsOf(read.steps) };
    return gap === undefined ? trajectory : withGap(trajectory, gap);
  } catch (error) {
    return unknownTrajectory(`The model calls could not be read. ${messageOf(error)}`);
  }
}
