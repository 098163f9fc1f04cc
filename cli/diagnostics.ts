import type { FileDiagnostic } from '../core/suite/load';
import { colors, plain } from './output';

const SEVERITY_COLORS = { error: colors.red, warning: colors.yellow, info: colors.blue, hint: colors.dim };

/** In the form that terminals turn into a link. */
export function formatDiagnostic({ file, line, column, severity, code, message }: FileDiagnostic): string {
  const place = plain(`${file}:${line}:${column}:`);
  return `${place} ${SEVERITY_COLORS[severity](severity)}: ${plain(message)} ${colors.dim(`[${code}]`)}`;
}

/** To stderr, where it cannot spoil `--json`. */
export function printDiagnostics(diagnostics: FileDiagnostic[]): void {
  for (const each of diagnostics) process.stderr.write(`${formatDiagnostic(each)}\n`);
}
