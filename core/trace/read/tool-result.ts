import { isObject, tryParseJson, type Json } from '../../util/json';
import { parseStructure } from './tool-input';
import { objectOf, type Maybe } from './values';

/** The texts of a list of content blocks, or of an MCP result that holds one. */
function textBlocksIn(result: Json): string[] {
  const blocks = isObject(result) ? result.content : result;
  if (!Array.isArray(blocks)) return [];
  return blocks.map(objectOf).flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? text : []));
}

/** What a tool gave back, parsed where it came as text, and then each value that it is only the wrapping of. */
export function layersOf(result: Maybe): Json[] {
  if (result === undefined) return [];
  if (typeof result === 'string') {
    const parsed = result.startsWith('"') ? tryParseJson(result) : parseStructure(result);
    return parsed === undefined ? [result] : layersOf(parsed);
  }
  const { structuredContent } = objectOf(result);
  return [result, ...(structuredContent ? [structuredContent] : []), ...textBlocksIn(result).flatMap(layersOf)];
}
