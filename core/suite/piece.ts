import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Json } from '../util/json';
import { lintPiece } from './lints/local';
import { withNestedCase } from './lints/nested-case';
import { isError, problem, type Code, type Problem, type Span } from './problems';
import { readCase, readUses, type CaseReading, type Uses } from './read/cases';
import { explainIssues, STOCK_MESSAGE } from './read/issues';
import { marksOf, type Mark } from './read/marks';
import { ValueReader } from './read/values';
import { caseShape, rootOf, type Settings } from './schema/suite';
import { countLineBreaks } from './yaml/lines';
import { parseYaml, type ParsedYaml, type Scope } from './yaml/parse';
import { salvage } from './yaml/salvage';
import { isEmpty, placeOf, type MapNode } from './yaml/tree';

export type FileKind = 'suite' | 'config';

export interface SettingsReading extends Uses {
  /** Those of them that have no errors. */
  values: Settings;
  keys: Map<string, Span>;
  /** A check or an evaluator has an error, and is left out. */
  hidesGrading: boolean;
}

/** All that is kept of one piece of a file. It depends on nothing but its text and the anchors that it borrows. */
export interface Reading extends Omit<ParsedYaml, 'root'> {
  text: string;
  lineBreaks: number;
  lines: TextDocument;
  settings?: SettingsReading;
  cases: CaseReading[];
  marks: Mark[];
}

const NO_ANCHORS = new Map<string, never>();
/** A longer piece is not worth several parses at each keystroke, nor are larger aliases. */
const LONGEST_SALVAGED = 20_000;
/** What these say is absent may be in the part that could not be read. */
const ABSENCES = new Set<Code>(['missing-key', 'misplaced-outputs', 'misspelt-input']);

/** A piece that was not read, and says why. */
export function refusedPiece(text: string, code: Code, message: string): Reading {
  const problems = [problem(code, { start: 0, end: 0 }, message)];
  return blankReading(text, { problems, broken: true, anchors: NO_ANCHORS, borrowed: NO_ANCHORS, expanded: 0 });
}

function blankReading(text: string, { problems, broken, anchors, borrowed, expanded }: ParsedYaml): Reading {
  return {
    text,
    lineBreaks: countLineBreaks(text),
    lines: TextDocument.create('', '', 0, text),
    problems,
    broken,
    anchors: anchors.size > 0 ? anchors : NO_ANCHORS,
    borrowed: borrowed.size > 0 ? borrowed : NO_ANCHORS,
    expanded,
    settings: undefined,
    cases: [],
    marks: [],
  };
}

export function readPiece(text: string, kind: FileKind, scope: Scope, advice: boolean): Reading {
  const reading = readParsed(text, parseYaml(text, scope), kind, advice);
  if (reading.broken) Object.assign(reading, findingsAround(reading, kind, scope));
  if (isCase(text, kind)) reading.problems = withNestedCase(reading.problems, text);
  return reading;
}

function isCase(text: string, kind: FileKind): boolean {
  return kind === 'suite' && /^\uFEFF?(?:\s*#[^\n]*\n)*\s*-\s/.test(text);
}

/** The problems and the names in the parts of a broken piece that can be read for certain. */
function findingsAround(reading: Reading, kind: FileKind, { anchors }: Scope): Pick<Reading, 'problems' | 'marks'> {
  const { text, problems } = reading;
  const marks = reading.marks.map((mark) => ({ ...mark, guessed: true }));
  // While an anchor is renamed, each keystroke breaks every case that uses it.
  const lacksAnchor = [...reading.borrowed].some(([name, anchor]) => !anchor && /^[\w-]+$/.test(name));
  if (lacksAnchor || text.length > LONGEST_SALVAGED) return { problems, marks };

  const keys = [...((isCase(text, kind) ? caseShape : rootOf(kind, false).shape).fields?.keys() ?? [])];
  const scope = { anchors, room: LONGEST_SALVAGED };
  const { text: filled, gaps, faults, repeats } = salvage(text, keys, scope);
  const rest = readParsed(filled, { ...parseYaml(filled, scope), problems: repeats }, kind, false);
  if (rest.broken) return { problems, marks };

  const isInGap = ({ start, end }: Span) => gaps.some((gap) => start <= gap.end && gap.start <= end);
  const found = [
    // The first is the one that is known, and an alias may have lost its anchor to a gap.
    ...faults.slice(1).filter(({ code }) => code === 'yaml-syntax'),
    ...rest.problems.filter((each) => !isInGap(each) && !ABSENCES.has(each.code)),
  ];
  return {
    problems: [...problems, ...found.filter(({ start }) => !problems.some((known) => known.start === start))],
    marks: [...marks.filter(isInGap), ...rest.marks.filter((mark) => !isInGap(mark))],
  };
}

function readParsed(text: string, parsed: ParsedYaml, kind: FileKind, advice: boolean): Reading {
  const reading = blankReading(text, parsed);
  const { root } = parsed;
  if (!root || isEmpty(root)) return reading;

  const { schema, shape } = rootOf(kind, root.kind === 'list');
  const reader = new ValueReader(text, shape);
  const value = reader.read(root, shape);
  const { error } = schema.safeParse(value, { error: () => STOCK_MESSAGE });
  const faults = [
    ...reader.problems,
    ...explainIssues(error?.issues ?? [], { text, root, shape, misspelt: reader.misspelt }),
    ...lintPiece(text, root, reader, advice),
  ];
  const isSound = soundness([...parsed.problems, ...faults].filter(isError));
  if (!parsed.broken) reading.problems = [...parsed.problems, ...faults];

  reading.marks = marksOf(root, reader.sightings);
  reading.cases = reader.sightings.filter(({ role }) => role === 'case').map((each) => readCase(each, isSound));
  if (root.kind === 'map') reading.settings = readSettings(root, value as Record<string, Json>, isSound);
  return reading;
}

/** Tells whether a span is free of errors, and so holds what the schema says it does. */
function soundness(errors: Problem[]): (span: Span) => boolean {
  if (errors.length === 0) return () => true;
  const starts = errors.map(({ start }) => start).sort((a, b) => a - b);
  return ({ start, end }) => {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) < start) low = middle + 1;
      else high = middle;
    }
    return !((starts[low] ?? Infinity) <= end);
  };
}

function readSettings(root: MapNode, value: Record<string, Json>, isSound: (span: Span) => boolean): SettingsReading {
  const sound = root.entries.filter(({ key, value: node }) => isSound({ start: key.start, end: node.end }));
  const names = sound.map(({ key }) => key.text).filter((name) => name !== 'cases' && Object.hasOwn(value, name));
  return {
    ...readUses(root, value, isSound),
    values: Object.fromEntries(names.map((name) => [name, value[name]])),
    hidesGrading: ['checks', 'evaluators'].some((name) => Object.hasOwn(value, name) && !names.includes(name)),
    keys: new Map(root.entries.map(({ key }) => [key.text, placeOf(key)])),
  };
}
