import type { YAMLError } from 'yaml';
import { problem, replacement, type Problem } from '../problems';
import { lineEnd, lineStart } from './lines';
import type { Written } from './written';

/** A line's dashes and key, then its value. */
export const VALUE_OF_LINE = /^(\s*(?:- +)*)([a-z_]+: +)?(\S.*)$/;
const ENV_IN_FLOW = /(?<=[:,[] *)[^\s"',[{][^\s"',[]*(?<=\$\{env:\w+\}[^\s"',[\]}]*)/;
const MISSING_CLOSER = /(?<=end with a )[\]}]|(?<=^Missing closing )["']/;
const OPENERS: Record<string, string> = { ']': '[', '}': '{' };
const OUT_OF_LINE = /start at the same column|^A block sequence may not/;

/** Indentation that looks right on screen, and is not spaces. */
export function wrongIndent(text: string, offset: number): Problem | undefined {
  const start = lineStart(text, offset);
  const indent = /^[ \t\u00A0]*/.exec(text.slice(start, lineEnd(text, offset)))?.[0] ?? '';
  if (!/[\t\u00A0]/.test(indent)) return undefined;
  const at = { start, end: start + indent.length };
  const name = indent.includes('\t') ? 'tabs' : 'no-break spaces';
  return problem('tab-indent', at, `This line is indented with ${name}, which YAML does not allow. Use spaces.`);
}

/** The parser's error, in words that name the usual cause. */
export function explainSyntaxError(error: YAMLError, text: string, root: Written | undefined): Problem {
  const [start, end] = error.pos.map((offset) => Math.min(offset, text.length)) as [number, number];
  const from = lineStart(text, start);
  const line = text.slice(from, Math.min(lineEnd(text, start), from + 2000)).trimEnd();
  const at = { start, end: Math.max(start, Math.min(end, from + line.length)) };
  const say = (message: string) => problem('yaml-syntax', at, message);
  const quote = (index: number, typed: string, message: string, quoted = JSON.stringify(typed)) => {
    const span = { start: from + index, end: from + index + typed.length };
    return problem('yaml-syntax', span, message, replacement(span, quoted, 'Put the text in quotes'));
  };

  const indent = wrongIndent(text, start);
  if (indent) return indent;
  if (/^(<{7}|={7}|>{7})/.test(line)) return say('This is a merge conflict marker. Resolve the conflict.');
  const fence = /^\uFEFF?```.*/m.exec(text);
  if (fence) {
    const span = { start: fence.index, end: fence.index + fence[0].length };
    return problem(
      'yaml-syntax',
      span,
      'This is a Markdown code fence. Remove it.',
      replacement(span, '', 'Remove the fence'),
    );
  }
  const hardSpace = /(?<=^ *(?:- )?(?:\w+:|-))\u00A0/.exec(line);
  if (hardSpace) {
    const span = { start: from + hardSpace.index, end: from + hardSpace.index + 1 };
    const fix = replacement(span, ' ', 'Change to a space');
    return problem('yaml-syntax', span, 'This is a no-break space, which YAML takes for text. Use a plain space.', fix);
  }
  const variable = line.includes('${env:') ? ENV_IN_FLOW.exec(line.slice(0, 300)) : null;
  if (variable && /[[{]/.test(line.slice(0, variable.index))) {
    return quote(variable.index, variable[0], 'Inside [ ] or { }, text with ${env:NAME} needs quotes.');
  }

  const closer = MISSING_CLOSER.exec(error.message)?.[0];
  const open = closer && root && openAt(root, start, OPENERS[closer] ?? closer, text);
  if (open) {
    const message = `This ${text[open.start]} is not closed. End it with ${closer}, and indent any further lines that it has.`;
    return problem('yaml-syntax', { start: open.start, end: lineEnd(text, open.start) }, message);
  }
  if (OUT_OF_LINE.test(error.message)) {
    const first = start + Math.max(0, text.slice(start).search(/^ *[^\s#]/m));
    const span = { start: first + text.slice(first).search(/\S|$/), end: lineEnd(text, first) };
    return problem(
      'yaml-syntax',
      span,
      'This line does not line up with a key or a dash above it. Check its indentation.',
    );
  }

  const [, dashes = '', key = '', value = ''] = VALUE_OF_LINE.exec(line) ?? [];
  const valueAt = dashes.length + key.length;
  const hasValue = (key !== '' || dashes.includes('-')) && start >= from + valueAt;
  if (error.code === 'BAD_DQ_ESCAPE' && hasValue && /^"[^"]*"$/.test(value)) {
    const message = 'In double quotes a backslash starts an escape. Use single quotes.';
    return quote(valueAt, value, message, `'${value.slice(1, -1).replaceAll("'", "''")}'`);
  }
  if (error.code === 'BLOCK_AS_IMPLICIT_KEY' && hasValue) {
    return /:( |$)/.test(value)
      ? quote(valueAt, value, 'A ": " inside plain text starts a map. Put the text in quotes.')
      : say('The next line is indented as if it went on with this value. Line it up with this key.');
  }
  const startsWithSign = error.code === 'BAD_SCALAR_START' || error.code === 'TAG_RESOLVE_FAILED';
  const goesOnAfterClose = error.code === 'UNEXPECTED_TOKEN' && /^["'[{>|]/.test(value) && start > from + valueAt;
  if (hasValue && (startsWithSign || goesOnAfterClose)) {
    return quote(valueAt, value, `YAML gives ${value[0]} a meaning at the start of a value. Put the text in quotes.`);
  }
  if (error.code === 'MULTIPLE_DOCS') return say('A suite is one YAML document. Remove this "---", or split the file.');
  if (error.code === 'MULTILINE_IMPLICIT_KEY' || error.message.startsWith('Implicit map keys')) {
    return say('This line needs to be "key: value", or to start with "- ". Check its colon and its indentation.');
  }
  return say(`This is not valid YAML. ${error.message}.`);
}

/** The parser notices what is left open only where it ends, which is often on another line. */
function openAt(node: Written, end: number, opener: string, text: string): Written | undefined {
  const parts =
    node.kind === 'list' ? node.items : node.kind === 'map' ? node.pairs.flatMap(({ key, value }) => [key, value]) : [];
  for (const part of parts) {
    const found = openAt(part, end, opener, text);
    if (found) return found;
  }
  return node.end === end && text[node.start] === opener ? node : undefined;
}
