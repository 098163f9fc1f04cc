import type { InlayHint, Range } from 'vscode-languageserver';
import { MARKS } from '../../core/insight/marks';
import type { SourceFile } from '../source-file';
import { lineVerdicts } from './verdicts';

/** Live verdicts for editors that cannot draw them as the extension does. */
export function inlayHints(file: SourceFile, { start, end }: Range): InlayHint[] {
  const { document } = file;
  return lineVerdicts(file, document.piecesBetween(start.line, end.line))
    .filter(({ line }) => start.line <= line && line <= end.line)
    .map(({ line, status, text }) => ({
      position: document.positionAt(document.offsetAt({ line, character: Infinity })),
      label: `${MARKS[status]} ${text}`,
      paddingLeft: true,
    }));
}
