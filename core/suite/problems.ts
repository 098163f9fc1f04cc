export type Severity = 'error' | 'warning' | 'info' | 'hint';

/** Every diagnostic's stable code, with its severity and what it means. The reference page is made from this. */
export const CODES = {
  'unreadable-file': ['error', 'The file is missing, or is not UTF-8 text.'],
  'yaml-syntax': ['error', 'The text is not valid YAML.'],
  'tab-indent': ['error', 'A line is indented with tabs or no-break spaces.'],
  'unknown-alias': ['error', 'An alias has no anchor above it.'],
  'over-limit': ['error', 'The file is past one of the limits.'],
  'duplicate-key': ['error', 'A map has the same key twice.'],
  'unknown-key': ['error', 'A key, check or evaluator does not exist.'],
  'missing-key': ['error', 'A required key is absent.'],
  'invalid-value': ['error', 'A value has the wrong type or is out of range.'],
  'unknown-trait': ['error', 'A trait is neither built in nor declared.'],
  'unknown-distractor': ['error', 'A distractor is neither built in nor declared.'],
  'duplicate-id': ['error', 'Two cases of a suite have the same id.'],
  'duplicate-name': ['error', 'Two matrix entries, or two evaluators of one list, have the same name.'],
  'invalid-regex': ['error', 'A regular expression does not compile.'],
  'invalid-schema': ['error', 'A JSON Schema is not valid.'],
  'text-after-comma': ['error', 'A comma cut a plain text short inside `{ }`, or a figure in two inside `[ ]`.'],
  'misplaced-case': ['error', 'A case is indented into the one above it.'],
  'misplaced-outputs': ['error', "A case's expectations are indented into its `inputs`."],
  'invalid-defaults': ['error', "The suite's casetrace.yaml has errors."],
  'internal-error': ['error', 'Casetrace itself failed on this file, which is therefore not checked.'],
  'missing-file': ['warning', 'A path names no file.'],
  'misnamed-defaults': ['warning', 'The nearest defaults are in a `casetrace.yml`, which is not read.'],
  'contradictory-checks': ['warning', 'No answer can pass both of two checks.'],
  'nothing-graded': ['warning', 'A case has no check, assertion or evaluator that decides it.'],
  'only-bonus': ['warning', 'All the assertions of a case are bonus ones, so they give no score.'],
  'unread-assertions': ['warning', 'A case has assertions, but `correctness` is not among its evaluators.'],
  'no-cases': ['warning', 'A suite has no cases.'],
  'misspelt-tool': ['warning', 'A tool name is close to, but not, one from `tools` or from a stored trace.'],
  'misspelt-input': ['warning', 'Inputs have neither `query` nor `turns`, and a key that is close to one.'],
  'pattern-near-miss': ['warning', 'An assertion looks like one of the patterns, and is not read as one.'],
  'misplaced-check': ['warning', 'A check stands among the assertions, where the judge reads it as English.'],
  'misplaced-setting': ['warning', 'A section of the suite stands in a matrix entry, where it sets nothing.'],
  'labelled-turn': ['warning', 'A turn starts with a speaker, such as `assistant:`, which is sent as its text.'],
  'unexpanded-variable': ['warning', 'A check or a matrix entry has `${env:NAME}`, which stays as it is there.'],
  'text-in-comment': ['warning', 'A ` #` turned the end of a plain text into a comment.'],
  'curly-quotes': ['warning', 'Curly quotes around the text of a check are part of that text.'],
  placeholder: ['warning', 'The text that a snippet or a quick fix wrote is still there.'],
  'unseen-status': ['info', "A check needs a tool's status, which `capture: proxy` may not see."],
  'more-problems': ['info', 'There are more diagnostics than are shown.'],
  'no-goal': ['hint', 'A case does not say why it exists.'],
  'no-traits': ['hint', 'A case names no trait.'],
  'prefer-check': ['hint', 'A check could decide what an assertion asks the judge.'],
} as const satisfies Record<string, readonly [Severity, string]>;
export type Code = keyof typeof CODES;

/** Offsets into a text. */
export interface Span {
  start: number;
  end: number;
}

export interface Edit extends Span {
  text: string;
}

export interface Fix extends Edit {
  title: string;
}

export interface Problem extends Span {
  code: Code;
  message: string;
  fix?: Fix;
}

export function severityOf(code: Code): Severity {
  return CODES[code][0];
}

export function isError({ code }: { code: Code }): boolean {
  return severityOf(code) === 'error';
}

export function problem(code: Code, { start, end }: Span, message: string, fix?: Fix): Problem {
  return { code, start, end, message, fix };
}

/** Text that came through an alias is not at its span, so it has no fix there. */
export function replacement(at: Span & { aliased?: boolean }, text: string, title: string): Fix | undefined {
  return at.aliased ? undefined : { start: at.start, end: at.end, text, title };
}

export function shift<Item extends Span>(item: Item, by: number): Item {
  return { ...item, start: item.start + by, end: item.end + by };
}

export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}
