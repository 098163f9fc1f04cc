import type { Run } from '../../core/store/records';
import { UserError } from '../../core/util/errors';
import type { HostMessage, PageMessage } from '../protocol/messages';
import { answerQuery } from '../protocol/queries';
import {
  answerElement,
  bodyElement,
  REPORT_ELEMENT,
  reviewsElement,
  runElement,
  type EmbeddedBody,
  type EmbeddedReport,
} from '../protocol/report';
import type { Route } from '../protocol/routes';
import type { DataSource } from '../protocol/source';
import type { Host } from './host';

const parsed = new Map<string, unknown>();

function embedded<Value>(id: string, what: string): Value {
  if (!parsed.has(id)) {
    const text = document.getElementById(id)?.textContent;
    if (!text) throw new UserError(`${what} is not part of this report.`);
    parsed.set(id, JSON.parse(text));
  }
  return parsed.get(id) as Value;
}

function embeddedSource(ids: readonly string[]): DataSource {
  const run = (id: string) => embedded<Run>(runElement(id), `Run ${id}`);
  return {
    run,
    *runs() {
      for (const { header, folder, state, summary } of ids.map(run)) yield { header, folder, state, summary };
    },
    body(id, attempt) {
      const body = embedded<EmbeddedBody>(bodyElement(id, attempt), 'This trace');
      if (typeof body === 'string') throw new UserError(body);
      return body;
    },
    reviews: (id) => embedded(reviewsElement(id), `Run ${id}`),
    projectReviews: () => ({ entries: [], damage: [] }),
    failureLabels: () => ({}),
    *history(suite, caseId) {
      for (const each of ids.map(run)) {
        for (const result of each.results) {
          if (result.case === caseId && result.suite === suite && result.shown) yield { run: each, result };
        }
      }
    },
  };
}

/** An entry of the browser's history, which mirrors the panel's so that the browser's own buttons work. */
interface Visit {
  route: Route;
  depth: number;
  state?: unknown;
}

/** Answers the page from the data in its own file. */
export function reportHost(): Host {
  const report = embedded<EmbeddedReport>(REPORT_ELEMENT, 'The list of runs');
  const source = embeddedSource(report.runs);
  const visit = () => (history.state as Visit | null) ?? { route: report.route, depth: 1 };
  let { route } = visit();
  let deliver: (message: HostMessage) => void;
  const show = () => deliver({ type: 'show', project: 'report', route: visit().route });
  /** Set while the browser is still on its way back to the entry that the page has already returned to. */
  let returning: Visit | undefined;
  const record = (latest: Visit) => {
    const change = latest.depth - visit().depth;
    returning = change < 0 ? latest : undefined;
    if (returning) history.go(change);
    else history[change > 0 ? 'pushState' : 'replaceState'](latest, '');
  };
  addEventListener('popstate', () => (returning ? record(returning) : show()));

  const early = new Set([...document.scripts].map(({ id }) => id));
  const loaded = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));
  const answer = async (query: Extract<PageMessage, { type: 'query' }>): Promise<HostMessage> => {
    const id = answerElement(query.name, query.params);
    // The first page's answers come before this script in the file. Any other element may still be loading.
    if (!early.has(id)) await loaded;
    if (!document.getElementById(id)) return answerQuery(source, query);
    return { type: 'answer', id: query.id, value: embedded(id, 'This page') };
  };

  return {
    takesIntents: false,
    listen: (receive) => (deliver = receive),
    send(message) {
      if (message.type === 'ready') show();
      else if (message.type === 'query') void answer(message).then(deliver);
      else if (message.type === 'navigated') route = message.route;
      else if (message.type === 'titled') document.title = `${message.title} · Casetrace`;
    },
    remember(state, depth) {
      if (returning) returning = { route, depth, state };
      else record({ route, depth, state });
    },
    recall: () => visit().state,
  };
}
