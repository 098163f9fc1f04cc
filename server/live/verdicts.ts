import { positionIn, type Piece } from '../../core/suite/document';
import { groupBy } from '../../core/util/collections';
import { oneLine, plural } from '../../core/util/format';
import type { LineVerdict } from '../protocol';
import type { SourceFile } from '../source-file';
import { casesIn } from '../symbols';
import { liveCase, type EntryJudgement, type LiveCase } from './live-case';

type LiveStatus = LineVerdict['status'];

/** In a suite of up to this many cases, all of them are graded, wherever the user looks. */
export const SMALL_SUITE = 200;
const WORST_FIRST: LiveStatus[] = ['fail', 'error', 'stale', 'ungraded', 'pass'];

/** The worst of several judgements, saying which matrix entries it is true of. */
function summarize(entries: EntryJudgement[]): Omit<LineVerdict, 'line'> | undefined {
  const status = WORST_FIRST.find((each) => entries.some((entry) => entry.status === each));
  const worst = entries.filter((entry) => entry.status === status);
  const [first] = worst;
  if (!status || !first) return undefined;
  const configs = (list: EntryJudgement[]) => [...new Set(list.flatMap(({ config }) => config ?? []))];
  const namesEntries = status === 'fail' || configs(worst).length < configs(entries).length;
  const where = namesEntries && first.config !== null ? ` in ${oneLine(configs(worst).join(', '), 40)}` : '';
  const repeats = worst.find((entry) => entry.repeats)?.repeats;
  const reason = status === 'pass' || first.reason === '' ? '' : `: ${oneLine(first.reason, 110)}`;
  return { status, text: `${status}${where}${repeats ? ` (${repeats})` : ''}${reason}` };
}

/** A case's first line does not repeat a reason that the line of a check or an assertion gives. */
function withoutEchoes({ whole, parts }: LiveCase): EntryJudgement[] {
  const below = parts.flatMap(({ entries }) => entries).filter(({ status, reason }) => status !== 'stale' && reason);
  const isEcho = (entry: EntryJudgement) =>
    below.some(({ status, reason }) => status === entry.status && entry.reason.endsWith(`: ${reason}`));
  return whole.map((entry) => (isEcho(entry) ? { ...entry, reason: '' } : entry));
}

const remembered = new WeakMap<Piece['reading'], { lives: (LiveCase | undefined)[]; verdicts: LineVerdict[] }>();

/** With lines from the piece's start. A keystroke leaves those of the other pieces as they were. */
function verdictsIn(file: SourceFile, piece: Piece): LineVerdict[] {
  const cases = casesIn([piece]);
  const lives = cases.map((placed) => liveCase(file, placed));
  const known = remembered.get(piece.reading);
  if (known?.lives.every((live, index) => live === lives[index])) return known.verdicts;

  const parts = cases.flatMap(({ reading }, index) => {
    const live = lives[index];
    return live ? [{ at: reading.idAt, entries: withoutEchoes(live) }, ...live.parts] : [];
  });
  const byLine = groupBy(parts, ({ at }) => positionIn(piece, at.start).line - piece.line);
  const verdicts = [...byLine].flatMap(([line, shared]) => {
    const summary = summarize(shared.flatMap(({ entries }) => entries));
    return summary ? [{ line, ...summary }] : [];
  });
  remembered.set(piece.reading, { lives, verdicts });
  return verdicts;
}

/** The verdicts for the lines of these pieces. */
export function lineVerdicts(file: SourceFile, pieces: Piece[]): LineVerdict[] {
  if (!file.project.hasRuns) return [];
  const own = pieces.flatMap((piece) =>
    verdictsIn(file, piece).map(({ line, status, text }) => ({ line: piece.line + line, status, text })),
  );
  return [...suiteCheckVerdicts(file, pieces), ...own].sort((a, b) => a.line - b.line);
}

/** For each check that the suite gives all its cases: in how many of them it fails. */
function suiteCheckVerdicts(file: SourceFile, pieces: Piece[]): LineVerdict[] {
  const { context, document } = file;
  const layers = context.layers.filter(({ piece, settings }) => settings.checks.length > 0 && pieces.includes(piece));
  const cases = layers.length > 0 && document.pieces.length <= SMALL_SUITE ? casesIn(document.pieces) : [];
  const graded = cases.length > SMALL_SUITE ? [] : cases.flatMap((placed) => liveCase(file, placed) ?? []);
  const checks = layers.flatMap(({ piece, settings }) =>
    settings.checks.map((check) => ({
      line: positionIn(piece, check.start).line,
      index: context.checks.indexOf(check),
    })),
  );
  return [...groupBy(checks, ({ line }) => line)].flatMap(([line, shared]) => {
    const statuses = graded.flatMap(
      ({ inherited }) => summarize(shared.flatMap(({ index }) => inherited[index] ?? []))?.status ?? [],
    );
    const status = WORST_FIRST.find((each) => statuses.includes(each));
    const count = statuses.filter((each) => each === status).length;
    const waiting = cases.length - statuses.length;
    const text = `${status} in ${count} of ${plural(statuses.length, 'case')}${waiting > 0 ? `; no verdict yet in ${waiting}` : ''}`;
    return status ? [{ line, status, text }] : [];
  });
}
