import type { Json } from '../../util/json';
import type { SuiteDocument } from '../document';
import { yamlLibrary } from '../yaml/library';

/** How a file is laid out, so that what is added to it looks the same. */
export interface Style {
  lineBreak: string;
  indent: number;
  /** A list's dashes stand further in than its key. */
  indentsLists: boolean;
}

/** A key with nothing after it, and the start of the line below. */
const NESTING = /^( *(?:- +)?)\w+: *\r?\n( *)(- |\w)/gm;
const INLINE_LISTS = new Set(['traits', 'distractors', 'tags']);

export function styleOf(document: SuiteDocument): Style {
  const sample = document.pieces
    .slice(0, 3)
    .map(({ reading }) => reading.text.slice(0, 5000))
    .join('');
  const steps = [...sample.matchAll(NESTING)].map(([, outer = '', inner = '', start]) => ({
    width: inner.length - outer.length,
    isList: start === '- ',
  }));
  return {
    lineBreak: sample.includes('\r\n') ? '\r\n' : '\n',
    indent: steps.find(({ width, isList }) => width > 0 && !isList)?.width ?? 2,
    indentsLists: steps.find(({ width, isList }) => width >= 0 && isList)?.width !== 0,
  };
}

/** A value as block YAML whose every line starts at `column`, with no line break at its end. */
export function blockText(value: Json, column: number, style: Style): string {
  return write(value, false, { indent: style.indent, indentSeq: style.indentsLists })
    .split('\n')
    .map((line) => (line === '' ? line : ' '.repeat(column) + line))
    .join(style.lineBreak);
}

/** A value as YAML on one line, fit to stand inside [ ] or { }. */
export function flowText(value: Json): string {
  return write([value], true, {}).slice(1, -1).trim();
}

function write(value: Json, flow: boolean, layout: { indent?: number; indentSeq?: boolean }): string {
  const { Document, isCollection, isPair, isScalar, visit } = yamlLibrary();
  const document = new Document(value, { aliasDuplicateObjects: false });
  if (isCollection(document.contents)) document.contents.flow = flow;
  visit(document, {
    Seq(_key, list, path) {
      const parent = path.at(-1);
      const isInline = isPair(parent) && isScalar(parent.key) && INLINE_LISTS.has(String(parent.key.value));
      if (isInline && list.items.every((item) => isScalar(item) && !String(item.value).includes('\n')))
        list.flow = true;
    },
    Scalar(key, scalar) {
      if (typeof scalar.value !== 'string') return;
      // White space at the edge of a block of text would depend on the lines around it.
      const isFragile = scalar.value.includes('\n') && (flow || key === 'key' || /^\s|\s$/.test(scalar.value));
      if (isFragile || scalar.value === '<<') scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document
    .toString({ ...layout, lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false })
    .slice(0, -1);
}
