import type { CheckContext } from '../../../core/evaluators/checks/check';
import { numbersGrounded } from '../../../core/evaluators/checks/figures';
import type { Body } from '../../../core/store/records';
import { failureOf, hasFailed, retryStorms, toolCalls } from '../../../core/trace/queries';
import type { Step, Trace } from '../../../core/trace/trace';
import type { Evidence } from '../../../core/trace/verdict';
import { groupBy } from '../../../core/util/collections';
import { oneLine, plural } from '../../../core/util/format';
import { asText, isObject, type Json } from '../../../core/util/json';
import { unpacked } from '../../content/unpacked';

/** Something in a trace that deserves a look, whether or not a check asks. */
export interface Flag {
  title: string;
  detail: string;
  evidence: Evidence[];
}

const pointAt = (steps: readonly Step[]) => steps.map(({ id }) => ({ step: id }));

function storms(trace: Trace): Flag[] {
  return retryStorms(trace).map((calls) => ({
    title: 'Retry storm',
    detail: `${oneLine(calls[0]?.name ?? '')} was called ${plural(calls.length, 'time')} with the same arguments.`,
    evidence: pointAt(calls),
  }));
}

/** The words of an error that came as JSON. */
function messageIn(failure: Json): string {
  const value = unpacked(failure);
  const said =
    isObject(value) && [value.error, value.message].find((part) => typeof part === 'string' || isObject(part));
  return said ? messageIn(said) : asText(failure);
}

function failedTools(trace: Trace): Flag[] {
  return [...groupBy(toolCalls(trace).filter(hasFailed), ({ name }) => name)].map(([name, calls]) => {
    const said = oneLine(
      calls
        .map((call) => messageIn(failureOf(call)))
        .find(Boolean)
        ?.trim()
        .split('\n\n', 1)[0] ?? '',
      160,
    );
    const times = calls.length > 1 ? ` ${plural(calls.length, 'time')}` : '';
    return {
      title: 'Failed tool',
      detail: `${oneLine(name)} failed${times}${said ? `: “${said}”` : '.'}`,
      evidence: pointAt(calls),
    };
  });
}

/** Only where the check itself would fail, so never where the sources were not all seen. */
function ungroundedNumbers({ trace, case: asked, verdicts }: Body): Flag[] {
  if (verdicts.some(({ evaluator }) => evaluator === numbersGrounded.key)) return [];
  // This check reads no tool schema or price, and runs no pattern of the user's that would need a time limit.
  const context: CheckContext = {
    trace,
    inputs: asked?.inputs,
    tools: {},
    prices: {},
    limit: (_source, work) => work(),
  };
  const { status, evidence = [] } = numbersGrounded.grade(true, context);
  const detail = 'In the answer, but in no input, tool result or retrieval:';
  return status === 'fail' ? [{ title: 'Ungrounded numbers', detail, evidence }] : [];
}

export function flagsOf(body: Body): Flag[] {
  return [...storms(body.trace), ...failedTools(body.trace), ...ungroundedNumbers(body)];
}
