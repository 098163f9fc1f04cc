import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Json } from '../util/json';
import { lintPiece } from './lints/local';
import { isError, problem, type Code, type Problem, type Span } from './problems';
import { readCase, readUses, type CaseReading, type Uses } from './read/cases';
import { explainIssues, STOCK_MESSAGE } from './read/issues';
import { marksOf, type Mark } from './read/marks';
import { ValueReader } from './read/values';
import { rootOf, type Settings } from './schema/suite';
import { countLineBreaks } from './yaml/lines';
import { parseYaml, type ParsedYaml, type Scope } from './yaml/parse';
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
  const parsed = parseYaml(text, scope);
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
