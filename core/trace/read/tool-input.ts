import { jsonrepair } from 'jsonrepair';
import { isObject, tryParseJson } from '../../util/json';
import { checkDepth } from './limits';
import { isEmpty, objectOf, type Maybe } from './values';

const PYTHON_DICT = /^\{'[^]{0,100000}\}$/;

/** The arguments that a tool was run with. As text they may be JSON, or a dict as Python prints it. */
export function readToolInput(input: Maybe): Maybe {
  if (typeof input !== 'string') return keywordsOf(input);
  const parsed = tryParseJson(PYTHON_DICT.test(input) ? pythonAsJson(input) : input);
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
    return jsonrepair(dict);
  } catch {
    return dict;
  }
}
