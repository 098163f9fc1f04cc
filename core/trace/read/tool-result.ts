import { isObject, tryParseJson, type Json } from '../../util/json';
import { readOutput } from './message/parts';
import { parseStructure } from './tool-input';
import { objectOf, type Maybe } from './values';

/** The value in a result that came as text, where it is JSON or as Python prints it. */
export function parseResult(text: string): Maybe {
  return text.startsWith('"') ? tryParseJson(text) : parseStructure(text);
}

/** What each content block of a result holds. The result may be one block, a list, or a map with a list as `content`. */
export function contentsOf(result: Json): Maybe[] {
  const blocks = isObject(result) && Array.isArray(result.content) ? result.content : result;
  return (Array.isArray(blocks) ? blocks : [blocks]).map((block) => {
    const alone = [block];
    const content = readOutput(alone);
    return content === alone ? undefined : content;
  });
}

/** What a tool gave back, parsed where it came as text, and then each value that it is only the wrapping of. */
export function layersOf(result: Maybe): Json[] {
  if (result === undefined) return [];
  if (typeof result === 'string') {
    const parsed = parseResult(result);
    return parsed === undefined ? [result] : layersOf(parsed);
  }
  const { structuredContent } = objectOf(result);
  return [result, ...(structuredContent ? [structuredContent] : []), ...contentsOf(result).flatMap(layersOf)];
}
