import { resultsBehind } from '../insight/filter';
import { decidingVerdicts, formatVerdict, reasonOf } from '../insight/wording';
import type { Result, Run } from '../store/records';
import { labelOf } from '../trace/result-key';
import type { Location } from '../trace/verdict';
import { plural } from '../util/format';

/** GitHub keeps no more for one job. */
const ANNOTATIONS_KEPT = 50;

const OUTCOMES = { fail: 'failed', error: 'broke', ungraded: 'is ungraded' };

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent).replace(/\p{Cc}/gu, ' ');
const escapeProperty = (text: string) => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** GitHub Actions workflow commands, failures first. `locate` turns a project path into one from the repository. */
export function toAnnotations(run: Run, locate: (file: string) => string): string[] {
  const lines = resultsBehind(run, {}).flatMap(({ result }) => annotationsOf(result, locate));
  const more = lines.length - ANNOTATIONS_KEPT;
  return more > 0
    ? [...lines.slice(0, ANNOTATIONS_KEPT), `::notice::${plural(more, 'more annotation')} left out.`]
    : lines;
}

function annotationsOf(result: Result, locate: (file: string) => string): string[] {
  const { status, suite, line } = result;
  if (status === 'pass') return [];
  const caseLine = line === undefined ? undefined : { file: suite, line };
  const annotate = (message: string, at: Location | undefined = caseLine) => {
    const place = at ? `file=${escapeProperty(locate(at.file))},line=${at.line},` : '';
    const title = escapeProperty(`${labelOf(result)} ${OUTCOMES[status]}`);
    return `::${status === 'ungraded' ? 'warning' : 'error'} ${place}title=${title}::${escapeData(message)}`;
  };
  const verdicts = decidingVerdicts(result);
  if (verdicts.length === 0) return [annotate(reasonOf(result))];
  return verdicts.map((verdict) => annotate(formatVerdict(verdict), verdict.at));
}
