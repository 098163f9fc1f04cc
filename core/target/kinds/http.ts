import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import type { HttpSettings } from '../../suite/schema/target';
import { httpUrl, networkFaultOf, sendRequest, type Outgoing } from '../../system/http';
import { cancellable, MAX_REPLY_BYTES, notText, TIMED_OUT, timedOut, tooLarge } from '../../system/limits';
import { readAtMost } from '../../system/streams';
import { messageOf } from '../../util/errors';
import { AGENT, type Agent, type Outcome, type AgentSession, type TurnRequest } from '../agent';
import type { Capture } from '../capture/capture';
import { outcomeOfResponse, quoted } from './http-reply';
import { fill } from './placeholders';

function bodyOf(request: TurnRequest, session: string, { body }: HttpSettings): string {
  if (body === undefined) return JSON.stringify(request);
  const said = request.messages.at(-1);
  const values = {
    ...request,
    state: request.state ?? null,
    ...(said && { query: said.content }),
    history: request.messages.slice(0, -1),
    session,
  };
  return JSON.stringify(fill(body, values));
}

async function post(url: URL, outgoing: Outgoing, settings: HttpSettings): Promise<Outcome> {
  const response = await sendRequest(url, outgoing);
  const received = await readAtMost(response, MAX_REPLY_BYTES);
  if (!received) return { fault: tooLarge(AGENT) };
  const body = new TextDecoder().decode(received);
  const { statusCode = 0, headers } = response;
  if (statusCode < 300)
    return isUtf8(received) ? outcomeOfResponse(body, headers['content-type'], settings) : { fault: notText(AGENT) };
  // Following a redirect would hand the headers, keys and all, to an address that the suite does not name.
  const detail =
    statusCode < 400 && headers.location ? `It redirects to ${headers.location}: put that in http.url.` : quoted(body);
  return { fault: `${AGENT} answered with HTTP ${statusCode}. ${detail}` };
}

/** One POST for each turn. None is repeated, since an agent's call may have effects. */
export function httpAgent(settings: HttpSettings, capture?: Capture): Agent {
  const url = httpUrl(settings.url, 'http.url');
  const defaults = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream, */*',
    'user-agent': 'casetrace',
  };

  function begin(): AgentSession {
    const session = randomUUID();
    return {
      async send(request, limits) {
        let body: string;
        try {
          body = bodyOf(request, session, settings);
        } catch (error) {
          return { fault: messageOf(error), log: '', elapsedMs: 0 };
        }
        const recording = capture?.record(randomUUID());
        const headers = { ...defaults, ...settings.headers, ...recording?.headers };
        const start = performance.now();
        const outcome = await cancellable(
          (signal) =>
            post(url, { method: 'POST', headers, body, signal }, settings).catch((error: unknown) => ({
              fault: `The request to ${url.origin}${url.pathname} failed: ${networkFaultOf(error)}.`,
            })),
          limits,
        );
        const elapsedMs = performance.now() - start;
        const captured = await recording?.finish({
          answered: outcome !== TIMED_OUT && 'reply' in outcome,
          signal: limits.signal,
        });
        return {
          ...(outcome === TIMED_OUT ? { fault: timedOut(AGENT, limits) } : outcome),
          log: '',
          elapsedMs,
          captured,
        };
      },
    };
  }
  return { begin };
}
