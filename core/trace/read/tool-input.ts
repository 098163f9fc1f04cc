import { jsonrepair } from 'jsonrepair';
import { isObject, tryParseJson } from '../../util/json';
import { checkDepth } from './limits';
import { isEmpty, objectOf, type Maybe } from './values';

const PYTHON_DICTS = /^\[?\{'[^]{0,100000}\}\]?$/;

/** The map or list in a text, which may be JSON or as Python prints it. */
export function parseStructure(text: string): Maybe {
  const parsed = tryParseJson(PYTHON_DICTS.test(text) ? pythonAsJson(text) : text);
  return typeof parsed === 'object' && parsed !== null ? parsed : undefined;
}

/** The arguments that a tool was run with. */
export function readToolInput(input: Maybe): Maybe {
  if (typeof input !== 'string') return keywordsOf(input);
  const parsed = parseStructure(input);
  checkDepth(parsed);
  return isObject(parsed) ? keywordsOf(parsed) : input;
}

/** Python decorators record a call by keywords as `{ args: [], kwargs }`. */
function keywordsOf(input: Maybe): Maybe {
  const { args, kwargs, ...others } = objectOf(input);
  return Array.isArray(args) && args.length === 0 && isObject(kwargs) && isEmpty(others) ? kwargs : input;
}

function pythonAsJson(dict: string): string {
  try {
    // JSON has no \x escape.
    return jsonrepair(dict.replace(/\\(?:\\|x([\da-f]{2}))/g, (all, byte?: string) => (byte ? `\\u00${byte}` : all)));
  } catch {
    return dict;
  }
}
