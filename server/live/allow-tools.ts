import { CodeActionKind, type CodeAction } from 'vscode-languageserver';
import { allowedTools } from '../../core/evaluators/checks/conduct';
import { positionIn, type Piece } from '../../core/suite/document';
import { listOf } from '../../core/suite/edits/check-list';
import { CONFIG_NAME } from '../../core/suite/find';
import type { Span } from '../../core/suite/problems';
import type { Use } from '../../core/suite/read/cases';
import { toolCalls } from '../../core/trace/queries';
import { oneLine } from '../../core/util/format';
import { eagerCases } from '../lenses';
import type { SourceFile } from '../source-file';
import { casesIn, type PlacedCase } from '../symbols';
import { liveCase } from './live-case';

const MOST_NAMED = 5;

/** An `allowed_tools` check where it is written, and the calls of the results that fail it. */
interface Site {
  home: SourceFile;
  piece: Piece;
  check: Use;
  calls: string[];
  where: string;
}

/** Fixes that add the tools that failed `allowed_tools` to its list: on the check's lines, and on a case's id. */
export function allowToolFixes(file: SourceFile, line: number, openFiles: SourceFile[]): CodeAction[] {
  return file.project.hasRuns ? sitesAt(file, line, openFiles).flatMap(fixesFor) : [];
}

function sitesAt(file: SourceFile, line: number, openFiles: SourceFile[]): Site[] {
  const [piece] = file.document.piecesBetween(line, line) as [Piece];
  const isHere = ({ start, end }: Span) => positionIn(piece, start).line <= line && line <= positionIn(piece, end).line;
  const allowing = (checks: Use[]) => checks.filter(({ key }) => key === allowedTools.key);
  const cases = casesIn([piece]).filter(({ reading }) => isHere(reading));
  const named = cases.filter(({ reading }) => isHere(reading.idAt));
  const own = cases.flatMap((placed) =>
    allowing(placed.reading.checks)
      .filter((check) => named.includes(placed) || isHere(check))
      .map((check) => ({
        home: file,
        piece,
        check,
        calls: failingCalls(file, [placed], check),
        where: 'in this case',
      })),
  );
  const inherited = file.context.layers.flatMap((layer) => {
    const home = file.config?.name === layer.file ? file.config : file;
    const isConfig = home.document.kind === 'config';
    const suites = isConfig ? openFiles.filter(({ config }) => config === home) : [file];
    return allowing(layer.settings.checks).map((check) => {
      const calls =
        layer.piece === piece && isHere(check)
          ? suites.flatMap((suite) => failingCalls(suite, eagerCases(suite), check))
          : failingCalls(file, named, check);
      return { home, piece: layer.piece, check, calls, where: isConfig ? `in ${CONFIG_NAME}` : 'in this suite' };
    });
  });
  return [...own, ...inherited];
}

function fixesFor({ home, piece, check, calls, where }: Site): CodeAction[] {
  const strays = [...new Set(calls)].filter((name) => name !== '' && !(check.options as string[]).includes(name));
  const list = strays.length > 0 ? listOf(home.document, piece, check) : undefined;
  if (!list) return [];
  const fix = (what: string, names: string[]): CodeAction => ({
    title: `Allow ${what} ${list.isShared ? 'wherever this list is used' : where}`,
    kind: CodeActionKind.QuickFix,
    edit: { changes: { [home.uri]: [home.textEdit(list.add(names))] } },
  });
  return [
    ...strays.slice(0, MOST_NAMED).map((name) => fix(`"${oneLine(name, 60)}"`, [name])),
    ...(strays.length > 1 ? [fix(`${strays.length === 2 ? 'both' : `all ${strays.length}`} tools`, strays)] : []),
  ];
}

/** The names of all calls in the results where the check now fails. */
function failingCalls(file: SourceFile, cases: PlacedCase[], check: Use): string[] {
  const inherited = file.context.checks.indexOf(check);
  return cases
    .flatMap((placed) => liveCase(file, placed) ?? [])
    .flatMap((live) => {
      const entries = live.inherited[inherited] ?? live.parts.find(({ at }) => at === check)?.entries ?? [];
      const failing = entries.filter(({ status }) => status === 'fail').map(({ config }) => config);
      return live.results.filter(({ result }) => failing.includes(result.config));
    })
    .flatMap(({ run, result }) => result.attempts.map((attempt) => file.project.body(run, attempt).trace))
    .flatMap((trace) => (trace.error === undefined ? toolCalls(trace).map(({ name }) => name) : []));
}
