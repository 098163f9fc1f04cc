import { evaluatorName } from '../evaluators/catalog';
import type { CheckUse, EvaluatorUse, Grading } from '../evaluators/grading';
import type { Location } from '../trace/verdict';
import type { JsonObject } from '../util/json';
import { positionIn, type Piece, type SuiteDocument } from './document';
import type { SettingsReading } from './piece';
import type { Span } from './problems';
import type { CaseReading, Use } from './read/cases';
import { BUILT_IN_DISTRACTORS, BUILT_IN_TRAITS } from './schema/built-ins';
import { DEFAULT_EVALUATOR, type Settings } from './schema/suite';

/** A piece of a file that holds settings. `file` is its project path. */
export interface Layer {
  file: string;
  piece: Piece;
  settings: SettingsReading;
}

export function layersOf(file: string, { settingsPieces }: SuiteDocument): Layer[] {
  return settingsPieces.flatMap((piece) =>
    piece.reading.settings ? [{ file, piece, settings: piece.reading.settings }] : [],
  );
}

export function locate(file: string, piece: Piece, { start }: Span): Location {
  return { file, line: positionIn(piece, start).line + 1 };
}

/** What applies to every case of a suite: its defaults, then its own settings. */
export class Context {
  readonly settings: Settings;
  readonly checks: Use[];
  readonly evaluators: Use[] | undefined;
  readonly hidesGrading: boolean;
  /** Names with their descriptions. They are read even from settings that have errors. */
  readonly names = {
    trait: new Map(Object.entries(BUILT_IN_TRAITS)),
    distractor: new Map(Object.entries(BUILT_IN_DISTRACTORS)),
    tool: new Map<string, string>(),
  };

  /** Equal for two contexts in which every case has the same diagnostics. */
  readonly signature: string;

  constructor(readonly layers: Layer[]) {
    const all = layers.map(({ settings }) => settings.values);
    const merged = <Key extends 'tools' | 'prices' | 'failure_labels'>(key: Key) =>
      all.reduce<Settings[Key]>((so, values) => ({ ...so, ...values[key] }), {});
    this.settings = {
      ...all.reduce((so, values) => ({ ...so, ...values }), {}),
      tools: merged('tools'),
      prices: merged('prices'),
      failure_labels: merged('failure_labels'),
    };
    this.checks = layers.flatMap(({ settings }) => settings.checks);
    this.evaluators = layers.findLast(({ settings }) => settings.evaluators)?.settings.evaluators;
    this.hidesGrading = layers.some(({ settings }) => settings.hidesGrading);
    for (const { kind, name, declares } of layers.flatMap(({ piece }) => piece.reading.marks)) {
      if (declares !== undefined && kind !== 'tag' && kind !== 'path') this.names[kind].set(name, declares);
    }
    const uses = [this.checks, this.evaluators].map((list) => list?.map(({ key, options }) => [key, options]));
    this.signature = JSON.stringify([
      uses,
      this.hidesGrading,
      this.settings.target?.capture,
      this.settings.target?.upstream,
      Object.values(this.names).map((names) => [...names.keys()]),
    ]);
  }

  /** Where the setting that counts is written. */
  whereIs(key: keyof Settings): Location | undefined {
    const layer = this.layers.findLast(({ settings }) => settings.values[key] !== undefined);
    const span = layer?.settings.keys.get(key);
    return layer && span && locate(layer.file, layer.piece, span);
  }

  /** The grading that all cases share. The default evaluator is placed at `fallback`. */
  grading(fallback: Location): Grading {
    const layer = this.layers.findLast(({ settings }) => settings.evaluators);
    const { judge, judge_when = 'always', tools = {}, prices = {} } = this.settings;
    return {
      checks: this.layers.flatMap(({ file, piece, settings }) => settings.checks.map(placer(file, piece))),
      assertions: [],
      evaluators: (layer?.settings.evaluators?.map(placer(layer.file, layer.piece)) as EvaluatorUse[] | undefined) ?? [
        { key: DEFAULT_EVALUATOR, options: {}, at: fallback },
      ],
      judge,
      judgeWhen: judge_when,
      tools,
      prices,
    };
  }

  /** Adds a case's own demands to the shared grading. */
  gradingOf(file: string, piece: Piece, reading: CaseReading, shared: Grading): Grading {
    const place = placer(file, piece);
    const inherited = this.evaluators
      ? shared.evaluators
      : shared.evaluators.map((use) => ({ ...use, at: locate(file, piece, reading) }));
    return {
      ...shared,
      checks: [...shared.checks, ...reading.checks.map(place)],
      assertions: reading.assertions.map((each) => ({
        text: each.text,
        forbidden: each.forbidden,
        at: locate(file, piece, each),
      })),
      evaluators: withOwnEvaluators(inherited, (reading.evaluators ?? []).map(place) as EvaluatorUse[]),
    };
  }
}

function placer(file: string, piece: Piece): (use: Use) => CheckUse {
  return (use) => ({ key: use.key, options: use.options, at: locate(file, piece, use) });
}

/** A case's evaluators add to the suite's, and replace one of the same name. */
export function withOwnEvaluators<Each extends Pick<Use, 'key' | 'options'>>(inherited: Each[], own: Each[]): Each[] {
  if (own.length === 0) return inherited;
  const named = [...inherited, ...own].map(
    (use) => [evaluatorName({ key: use.key, options: use.options as JsonObject }), use] as const,
  );
  return [...new Map(named).values()];
}
