import { attemptsOf } from '../../core/insight/results';
import type { AttemptReview } from '../../core/insight/review/reviewed';
import type { Attempt, Body, Run } from '../../core/store/records';
import { UserError } from '../../core/util/errors';
import { canonicalJson } from '../../core/util/json';
import { openingAnswers } from '../result/queries';
import { documentHead } from './document';
import type { AnswerOf, ParamsOf, QueryName } from './queries';
import { refOf, type Route } from './routes';

/** The ids of a report's JSON elements. Each trace has its own, which is parsed only when it is opened. */
export const REPORT_ELEMENT = 'report';
export const runElement = (run: string) => `run-${encodeURIComponent(run)}`;
export const reviewsElement = (run: string) => `reviews-${encodeURIComponent(run)}`;
export const bodyElement = (run: string, attempt: Attempt) => `body-${encodeURIComponent(run)}-${attempt.body[0]}`;

export const answerElement = (name: string, params: unknown) => `${name}-${encodeURIComponent(canonicalJson(params))}`;

/** In bytes. Parsing a larger trace would hold up its first paint, so what that needs is worked out beforehand. */
const LARGE_BODY = 500_000;

export type ReadyAnswer = {
  [Name in QueryName]: { name: Name; params: ParamsOf<Name>; value: AnswerOf<Name> };
}[QueryName];

export interface EmbeddedReport {
  route: Route;
  /** Newest first. */
  runs: string[];
}

/** A trace, or why it could not be read. */
export type EmbeddedBody = Body | string;

export interface ReportParts {
  title: string;
  /** The text of dist/panel.js and dist/panel.css. */
  script: string;
  style: string;
  /** The page that it opens on. */
  route: Route;
  /** What that page asks first, so that it is drawn while the rest of the file loads. */
  answers?: readonly ReadyAnswer[];
  runs: readonly Run[];
  body: (run: Run, attempt: Attempt) => Body;
  reviews?: (run: Run) => AttemptReview[];
}

function jsonElement(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;
}

const answerJson = ({ name, params, value }: ReadyAnswer) => jsonElement(answerElement(name, params), value);

function embeddedBody(run: Run, attempt: Attempt, read: ReportParts['body']): EmbeddedBody {
  try {
    return read(run, attempt);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error.message.replaceAll(run.folder, run.header.id);
  }
}

/** The panel and its data as one HTML file, in pieces, so that a large one can be written without being held whole. */
export function* reportDocument(parts: ReportParts): Generator<string> {
  const { title, script, style, route, answers = [], runs, body, reviews } = parts;
  const nonce = crypto.randomUUID();
  const ids = runs.map((run) => run.header.id);
  yield `${documentHead(nonce, title)}<style nonce="${nonce}">${style}</style>\n</head>\n<body>\n`;
  yield jsonElement(REPORT_ELEMENT, { route, runs: ids.toSorted().reverse() } satisfies EmbeddedReport);
  yield* answers.map(answerJson);
  // An HTML comment's opening inside a script would change where the browser thinks that the script ends.
  yield `<script nonce="${nonce}">${script.replaceAll('<!--', '\\x3c!--')}</script>\n`;
  for (const run of runs) {
    // The folder is a path on the machine that wrote the report, which its readers have no use for.
    yield jsonElement(runElement(run.header.id), { ...run, folder: '' });
    yield jsonElement(reviewsElement(run.header.id), reviews?.(run) ?? []);
    for (const attempt of attemptsOf(run.results)) {
      const value = embeddedBody(run, attempt, body);
      yield jsonElement(bodyElement(run.header.id, attempt), value);
      if (attempt.body[1] > LARGE_BODY && typeof value !== 'string') {
        yield* openingAnswers(refOf(run.header.id, attempt), value).map(answerJson);
      }
    }
  }
  yield '</body>\n</html>\n';
}
