import { failureOf, hasFailed, retryStorms, toolCalls } from '../../../core/trace/queries';
import type { Trace } from '../../../core/trace/trace';
import { groupBy } from '../../../core/util/collections';
import { oneLine, plural } from '../../../core/util/format';

/** Something in a trace that deserves a look, whether or not a check asks. */
export interface Flag {
  title: string;
  detail: string;
  steps: number[];
  /** Text of the answer. */
  quotes: string[];
}

export function flagsOf(trace: Trace): Flag[] {
  const storms = retryStorms(trace).map((calls) => ({
    title: 'Retry storm',
    detail: `${oneLine(calls[0]?.name ?? '')} was called ${plural(calls.length, 'time')} with the same arguments.`,
    steps: calls.map(({ id }) => id),
    quotes: [],
  }));
  const failures = [...groupBy(toolCalls(trace).filter(hasFailed), ({ name }) => name)].map(([name, calls]) => {
    const said = oneLine(calls.map(failureOf).find(Boolean) ?? '', 160);
    const times = calls.length > 1 ? ` ${plural(calls.length, 'time')}` : '';
    return {
      title: 'Failed tool',
      detail: `${oneLine(name)} failed${times}${said ? `: ${said}` : '.'}`,
      steps: calls.map(({ id }) => id),
      quotes: [],
    };
  });
  return [...storms, ...failures];
}
