import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { diagnose } from '../core/suite/diagnose';
import { isError, problem, severityOf, type Problem } from '../core/suite/problems';
import { messageOf } from '../core/util/errors';
import type { SourceFile } from './source-file';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};
const TOP = { start: 0, end: 0 };

export function problemsOf(file: SourceFile): Problem[] {
  return diagnose(file.document, file.around);
}

export function toDiagnostic(file: SourceFile, each: Problem): Diagnostic {
  const { code, message } = each;
  return { range: file.rangeOf(each), severity: SEVERITIES[severityOf(code)], code, source: 'casetrace', message };
}

export function diagnosticsOf(file: SourceFile): Diagnostic[] {
  try {
    return [...brokenDefaults(file), ...problemsOf(file).map((each) => toDiagnostic(file, each))];
  } catch (error) {
    return [
      toDiagnostic(file, problem('internal-error', TOP, `Casetrace failed to check this file: ${messageOf(error)}`)),
    ];
  }
}

/** The suite cannot run, and the file that says why may not be open. */
function brokenDefaults(file: SourceFile): Diagnostic[] {
  const { config } = file;
  const first = config && problemsOf(config).find(isError);
  if (!first) return [];
  const location = config.locationOf(first);
  const message = `${config.name} has an error on line ${location.range.start.line + 1}. ${first.message}`;
  const diagnostic = toDiagnostic(file, problem('invalid-defaults', TOP, message));
  return [{ ...diagnostic, relatedInformation: [{ location, message: first.message }] }];
}
