import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { projectPath, readText } from '../system/files';
import { UserError } from '../util/errors';
import { Context, layersOf, locate } from './context';
import { diagnose, type ToolsInTraces } from './diagnose';
import { SuiteDocument } from './document';
import { findConfigFile, isConfigFile } from './find';
import { LIMITS, TOO_LARGE } from './limits';
import { severityOf, type Code, type Severity } from './problems';
import { BUILT_IN_FAILURE_LABELS } from './schema/built-ins';
import { DEFAULTS } from './schema/suite';
import type { Case, Suite } from './suite';

/** `file` is a project path. Lines and columns count from 1. */
export interface FileDiagnostic {
  file: string;
  line: number;
  column: number;
  severity: Severity;
  code: Code;
  message: string;
}

/** Unsaved text, by absolute path. */
export type Overlay = Record<string, string>;

export interface LoadOptions {
  root: string;
  overlay?: Overlay;
  /** Also give hints. */
  advice?: boolean;
  seenTools?: ToolsInTraces;
}

export class UnreadableFile extends UserError {
  constructor(
    readonly code: Code,
    message: string,
  ) {
    super(message);
  }
}

/** The text of a suite or a casetrace.yaml on disk. Throws UnreadableFile. */
export function readSuiteText(file: string): string {
  // No character takes more than three bytes for each of its UTF-16 units.
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > 3 * LIMITS.fileSize) {
    throw new UnreadableFile('over-limit', TOO_LARGE);
  }
  try {
    return readText(file);
  } catch (error) {
    throw error instanceof UserError ? new UnreadableFile('unreadable-file', error.message) : error;
  }
}

/** Reads a suite with its defaults. There is no suite where either has an error, or where `file` is a casetrace.yaml. */
export function loadSuite(file: string, options: LoadOptions): { suite?: Suite; diagnostics: FileDiagnostic[] } {
  const { root, overlay = {}, advice = false, seenTools = { names: new Set<string>() } } = options;
  const configFile = isConfigFile(file) ? undefined : findConfigFile(file);
  const diagnostics: FileDiagnostic[] = [];
  let context = new Context([]);
  let document: SuiteDocument | undefined;

  for (const path of configFile === undefined ? [file] : [configFile, file]) {
    const name = projectPath(root, path);
    try {
      document = new SuiteDocument(overlay[path] ?? readSuiteText(path), isConfigFile(path) ? 'config' : 'suite', {
        advice,
      });
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      diagnostics.push({ file: name, line: 1, column: 1, severity: 'error', code: error.code, message: error.message });
      return { diagnostics };
    }
    context = new Context([...context.layers, ...layersOf(name, document)]);
    for (const { start, code, message } of diagnose(document, { context, folder: dirname(path), seenTools, advice })) {
      const { line, character } = document.positionAt(start);
      diagnostics.push({
        file: name,
        line: line + 1,
        column: character + 1,
        severity: severityOf(code),
        code,
        message,
      });
    }
  }
  if (document?.kind !== 'suite' || diagnostics.some(({ severity }) => severity === 'error')) return { diagnostics };
  const suite = assemble(projectPath(root, file), document, context);
  return { suite: { ...suite, configFile: configFile && projectPath(root, configFile) }, diagnostics };
}

/** Suites that share a casetrace.yaml each report its problems. */
export function withoutRepeats(diagnostics: FileDiagnostic[]): FileDiagnostic[] {
  return [...new Map(diagnostics.map((each) => [JSON.stringify(each), each])).values()];
}

export function suiteName(file: string, context: Context): string {
  return context.settings.name ?? basename(file).replace(/(\.cases)?\.ya?ml$/, '');
}

function assemble(file: string, document: SuiteDocument, context: Context): Suite {
  const { settings } = context;
  const grading = context.grading({ file, line: 1 });
  const targetAt = context.whereIs('target');
  return {
    file,
    name: suiteName(file, context),
    target: settings.target && targetAt && { settings: settings.target, at: targetAt },
    grading,
    matrix: settings.run_matrix ?? [],
    repeats: settings.repeats ?? DEFAULTS.repeats,
    passIf: settings.pass_if ?? DEFAULTS.pass_if,
    timeoutMs: settings.timeout_ms ?? DEFAULTS.timeout_ms,
    traits: Object.fromEntries(context.names.trait),
    distractors: Object.fromEntries(context.names.distractor),
    failureLabels: { ...BUILT_IN_FAILURE_LABELS, ...settings.failure_labels },
    handoffTools: settings.handoff_tools ?? [],
    cases: document.pieces.flatMap((piece) =>
      piece.reading.cases.map((reading): Case => ({
        id: reading.id,
        at: locate(file, piece, reading),
        inputs: reading.inputs ?? {},
        grading: context.gradingOf(file, piece, reading, grading),
        metadata: reading.metadata,
      })),
    ),
  };
}
