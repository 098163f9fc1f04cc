import type { SuiteDocument } from '../document';
import type { Edit } from '../problems';
import { styleOf } from './style';

/** Turns the tabs and no-break spaces that indent lines into spaces, in the pieces that they break. */
export function retab(document: SuiteDocument): Edit[] {
  const tab = ' '.repeat(styleOf(document).indent);
  return document.pieces
    .filter(({ reading }) => reading.problems.some(({ code }) => code === 'tab-indent'))
    .flatMap(({ offset, reading }) =>
      [...reading.text.matchAll(/(?<=^|\n) *[\t\u00A0][ \t\u00A0]*/g)].map(({ 0: indent, index }) => ({
        start: offset + index,
        end: offset + index + indent.length,
        text: indent.replaceAll('\t', tab).replaceAll('\u00A0', ' '),
      })),
    );
}
