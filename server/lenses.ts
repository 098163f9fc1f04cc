import { LSPErrorCodes, ResponseError, type CodeLens, type Command } from 'vscode-languageserver';
import { isDecided } from '../core/insight/results';
import { tally } from '../core/trace/status';
import type { Status } from '../core/trace/verdict';
import { plural } from '../core/util/format';
import { liveCase, type LiveCase } from './live/live-case';
import { SMALL_SUITE } from './live/verdicts';
import { LENS_COMMANDS, type LensArgument } from './protocol';
import type { SourceFile } from './source-file';
import { casesIn, type PlacedCase } from './symbols';

const HISTORY_LENGTH = 6;
/** With more matrix entries than this, one lens stands for them all. */
const MOST_RESULT_LENSES = 4;
/** The editor lays out every lens at each frame, on screen or not, so a large suite has them only this many lines off. */
const LENS_MARGIN = 1500;

function command(title: string, name: string, argument: LensArgument): Command {
  return { title, command: name, arguments: [argument] };
}

/** The cases whose results are worth reading before the editor asks for them. */
export function eagerCases(file: SourceFile): PlacedCase[] {
  return casesIn(lensesFollowViewport(file) ? file.nearPieces : file.document.pieces).slice(0, SMALL_SUITE);
}

/** Whether scrolling changes a file's lenses. */
export function lensesFollowViewport({ document }: SourceFile): boolean {
  return document.pieces.length > SMALL_SUITE;
}

/** `knowsViewport` says that the client reports what is on screen. */
export function codeLenses(file: SourceFile, knowsViewport: boolean): CodeLens[] {
  const { uri, document, project } = file;
  const cases = casesIn(knowsViewport && lensesFollowViewport(file) ? file.piecesWithin(LENS_MARGIN) : document.pieces);
  if (cases.length === 0) return [];
  const eager = new Set(eagerCases(file).map(({ reading }) => reading));
  const top = file.rangeOf({ start: 0, end: 0 });
  return [
    { range: top, command: command('Run suite', LENS_COMMANDS.runSuite, { uri }) },
    ...cases.flatMap((placed) => {
      const { piece, reading } = placed;
      const range = file.rangeOf({ start: reading.start, end: reading.start }, piece);
      const argument = { uri, case: reading.id };
      const run = { range, command: command('Run case', LENS_COMMANDS.runCase, argument) };
      const origin = reading.metadata.from_trace;
      const source = origin
        ? [{ range, command: command('Source trace', LENS_COMMANDS.openOrigin, { ...argument, origin }) }]
        : [];
      if (!eager.has(reading)) return [run, ...(project.hasRuns ? [{ range, data: argument }] : []), ...source];
      const live = liveCase(file, placed);
      const commands = live ? resultCommands(file, argument, live, MOST_RESULT_LENSES) : [];
      if (live?.regradable) commands.push(command('Re-grade', LENS_COMMANDS.regrade, argument));
      return [run, ...commands.map((each) => ({ range, command: each })), ...source];
    }),
  ];
}

/** The result lens of a case that was far from the screen when the lenses were listed. */
export function resolveLens(file: SourceFile | undefined, lens: CodeLens, argument: LensArgument): CodeLens {
  const placed = file && casesIn(file.document.pieces).find(({ reading }) => reading.id === argument.case);
  if (!placed) throw new ResponseError(LSPErrorCodes.ContentModified, 'The case is gone.');
  const live = liveCase(file, placed);
  return {
    ...lens,
    command: (live && resultCommands(file, argument, live, 1)[0]) ?? { title: 'Not run yet', command: '' },
  };
}

/** For each matrix entry: its last stored result, and how its recent ones went. */
function resultCommands(
  file: SourceFile,
  argument: LensArgument,
  { results, whole }: LiveCase,
  most: number,
): Command[] {
  const open = (title: string, { run, result }: LiveCase['results'][number]) =>
    command(title, LENS_COMMANDS.openResult, { ...argument, run: run.header.id, config: result.config });
  const passed = results.filter(({ result }) => result.status === 'pass');
  const worst = results.find((each) => !passed.includes(each)) ?? results[0];
  if (worst && results.length > most)
    return [open(`Last run: ${passed.length} of ${results.length} entries passed`, worst)];
  return results.map((past) => {
    const { suite, case: id, config, status } = past.result;
    const recent = file.project.history.recent(suite, id, config, HISTORY_LENGTH);
    // Editors draw $(name) in a title as an icon.
    const name = config?.replaceAll('$(', '$ (') ?? 'Last run';
    const isOutdated = whole.some((now) => now.config === config && now.status !== status);
    const history = describeHistory(recent.map(({ result }) => result));
    return open(`${name}: ${status}${isOutdated ? ', before edits' : ''}${history && ` (${history})`}`, past);
  });
}

/** Of results, newest first. Errors before the first verdict are those of setting up, and are not named. */
function describeHistory(recent: { status: Status }[]): string {
  const sinceFirstVerdict = recent.slice(0, recent.findLastIndex(isDecided) + 1);
  const [last, ...earlier] = sinceFirstVerdict;
  if (!last || earlier.length === 0) return '';
  const { pass, fail, error } = tally(isDecided(last) ? sinceFirstVerdict : earlier);
  const passed = isDecided(last)
    ? `passed ${pass} of the last ${pass + fail}`
    : `earlier passed ${pass} of ${pass + fail}`;
  return error > 0 ? `${passed}, not counting ${plural(error, 'error')}` : passed;
}
