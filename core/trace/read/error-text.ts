import { isObject, type Json } from '../../util/json';
import { contentsOf, parseResult } from './tool-result';

/** Many tools report a failure only in words, at the start of their result. */
const ERROR_TEXT = new RegExp(
  String.raw`^\s*(?:${[
    String.raw`(?!(?:No|Standard|Mean|Std) )(?:\w+ )?[\w.]*(?:Error|Exception):`,
    String.raw`(?:(?:[Tt]ool|API|HTTP) )?error:|ERROR\b|\[ERROR\]|<(?:tool_use_)?error>|MCP error\b`,
    String.raw`(?:HTTP )?Error (?:[-–] |\(|code\b|[45]\d\d\b|while\b|occurred\b|in \w+:)`,
    String.raw`Error (?:executing|calling|running|invoking)\b|Error \w+ing [^\n:]{0,80}:`,
    String.raw`An (?:unexpected )?error (?:has )?occurred\b|Failed to\b|(?:Tool(?: call| execution)?|Request) failed\b`,
    String.raw`Traceback \(most recent call last\)|\{'error': ['"{]`,
  ].join('|')})`,
);
/** Others report it in a field. An error is short, so a long text is not parsed in search of one. */
const LONGEST_ERROR_OBJECT = 2000;
const MAY_HOLD_ERROR = /^\s*[{["].*(?:error|false)/is;
/** The fields that an error comes with, as opposed to those of a record that was looked up. */
const ERROR_FIELD =
  /^(?:status|status_?code|code|success|ok|errors?|error_?\w+|message|details?|reason|type|data|content)$/i;

function saysSomething(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null
    ? Object.keys(value).length > 0
    : value === true || (typeof value === 'string' && value !== '');
}

/** Whether a tool's result is a report of its own failure. */
export function readsAsError(output: Json | undefined): boolean {
  if (typeof output === 'string') {
    const mayBeJson = output.length <= LONGEST_ERROR_OBJECT && MAY_HOLD_ERROR.test(output);
    const parsed = mayBeJson ? parseResult(output) : undefined;
    return parsed === undefined ? ERROR_TEXT.test(output.slice(0, 200)) : readsAsError(parsed);
  }
  if (typeof output !== 'object' || output === null) return false;
  // A list is data, unless it is one block of content, as MCP sends.
  const contents = Array.isArray(output) && output.length > 1 ? [] : contentsOf(output);
  if (contents.length === 1 && readsAsError(contents[0])) return true;
  if (!isObject(output)) return false;
  if (output.isError === true || output.is_error === true) return true;
  const keys = Object.keys(output);
  const others = keys.filter((key) => !ERROR_FIELD.test(key)).length;
  // A record with many fields, such as a job that was looked up, may have an error of its own. It seldom leads with it.
  if (saysSomething(output.error)) return others <= 2 || (keys[0] === 'error' && !keys.includes('id'));
  const flagged = output.status === 'error' || output.success === false || output.ok === false;
  return others === 0 && (flagged || saysSomething(output.errors));
}
