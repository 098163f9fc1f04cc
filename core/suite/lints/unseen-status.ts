import { isObject } from '../../util/json';
import type { Surroundings } from '../diagnose';
import { problem, type Problem } from '../problems';
import type { Use } from '../read/cases';

const CAUSE = 'With "capture: proxy", OpenAI\'s tool results have no status, so a call that worked leaves';
const KEY = /\b(?:succeeded|no_tool_errors)(?=["']?\s*:)/;

/** The checks that need a tool's status, where the target is recorded without one. `text` is their piece's. */
export function unseenStatus(checks: Use[], text: string, { context, seenTools, advice }: Surroundings): Problem[] {
  const { capture, upstream } = context.settings.target ?? {};
  const isAnthropic = upstream?.anthropic !== undefined && upstream.openai === undefined;
  if (!advice || capture !== 'proxy' || isAnthropic || seenTools.showStatus) return [];
  return checks.flatMap((check) => {
    const wayOut = wayOutOf(check);
    if (wayOut === undefined) return [];
    const key = KEY.exec(text.slice(check.start, check.end));
    const at = key ? { start: check.start + key.index, end: check.start + key.index + key[0].length } : check;
    return problem('unseen-status', at, `${CAUSE} this check ungraded. ${wayOut}`);
  });
}

function wayOutOf({ key, options }: Use): string | undefined {
  if (key === 'no_tool_errors') return 'Use "called" with the "result" of a good call instead.';
  const needsSuccess = key === 'called' && isObject(options) && options.succeeded === true;
  return needsSuccess ? 'Use "result" instead, with text or fields that such a call returns.' : undefined;
}
