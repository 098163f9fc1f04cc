import { jsonrepair } from 'jsonrepair';
import { isObject, tryParseJson } from '../../util/json';
import { checkDepth } from './limits';
import type { Maybe } from './values';

const PYTHON_DICT = /^\{'[^]{0,100000}\}$/;

/** The arguments that a tool was run with. As text they may be JSON, or a dict as Python prints it. */
export function readToolInput(input: Maybe): Maybe {
  if (typeof input !== 'string') return input;
  const parsed = tryParseJson(PYTHON_DICT.test(input) ? pythonAsJson(input) : input);
  checkDepth(parsed);
  return isObject(parsed) ? parsed : input;
}

function pythonAsJson(dict: string): string {
  try {
    return jsonrepair(dict);
  } catch {
    return dict;
  }
}
