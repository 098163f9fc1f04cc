import { isObject, tryParseJson, type Json } from '../../util/json';
import { parseStructure } from './tool-input';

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
const ERROR_FIELD = /^(?:status|status_?code|code|success|ok|errors?|error_?\w+|message|details?|reason|type|data)$/i;

function saysSomething(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null
    ? Object.keys(value).length > 0
    : value === true || (typeof value === 'string' && value !== '');
}

/** Whether a tool's result is a report of its own failure. */
export function readsAsError(output: Json | undefined): boolean {
  if (typeof output === 'string') {
    const mayBeJson = output.length <= LONGEST_ERROR_OBJECT && MAY_HOLD_ERROR.test(output);
    const parsed = mayBeJson ? (tryParseJson(output) ?? parseStructure(output)) : undefined;
    return parsed === undefined ? ERROR_TEXT.test(output.slice(0, 200)) : readsAsError(parsed);
  }
  // A list is data, unless it is the one text block of an MCP result.
  const [block, another] = Array.isArray(output) ? output : [];
  if (isObject(block)) return another === undefined && block.type === 'text' && readsAsError(block.text);
  if (!isObject(output)) return false;
  if (output.isError === true || output.is_error === true) return true;
  if (Array.isArray(output.content) && readsAsError(output.content)) return true;
  const others = Object.keys(output).filter((key) => !ERROR_FIELD.test(key)).length;
  // A record with many fields, such as a job that was looked up, may have an error of its own.
  if (saysSomething(output.error)) return others <= 2;
  const flagged = output.status === 'error' || output.success === false || output.ok === false;
  return others === 0 && (flagged || saysSomething(output.errors));
}
