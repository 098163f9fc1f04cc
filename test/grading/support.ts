import { expect } from 'vitest';
import { CHECKS } from '../../core/evaluators/catalog';
import { gradeChecks } from '../../core/grade/checks';
import { Grader } from '../../core/grade/grader';
import { modelServer } from '../support/model-server';

export const at = (line = 1) => ({ file: 'a.cases.yaml', line });

export const call = (name, input = {}, more = {}) => ({
  kind: 'tool',
  name,
  input,
  output: 'ok',
  status: 'ok',
  ...more,
});

export function traceOf({ steps = [], ...fields } = {}) {
  return {
    version: 1,
    conversation: [{ role: 'user', content: 'Which monitor?' }],
    output: 'The Vela 27C charges at 90 W.',
    coverage: 'complete',
    steps: steps.map((step, index) => ({ id: index + 1, ...step })),
    ...fields,
  };
}

/** The verdict of a check that is written as in a suite, such as `{ contains: '90 W' }`. */
export function check(written, trace, { tools = {}, prices = {}, inputs = undefined } = {}) {
  const [[key, options]] = Object.entries(written);
  expect(CHECKS.get(key).schema.safeParse(options).error).toBeUndefined();
  return gradeChecks([{ key, options, at: at() }], { tools, prices }, traceOf(trace), inputs)[0];
}

function subjectOf({
  assertions = ['Names the Vela'],
  forbidden = [],
  evaluators = { correctness: {} },
  ...more
} = {}) {
  const grading = {
    checks: [],
    assertions: [...assertions, ...forbidden].map((text, index) => ({
      text,
      forbidden: index >= assertions.length,
      at: at(10 + index),
    })),
    evaluators: Object.entries(evaluators).map(([key, options]) => ({ key, options, at: at() })),
    judgeWhen: 'always',
    tools: {},
    prices: {},
    ...more,
  };
  return { id: 'case', inputs: { query: 'Which monitor?' }, grading };
}

/** A grader whose judge is a scripted server. `grade` gives the first verdict, with the exchanges beside its fields. */
export async function judgeWith(script, { judge = {}, env = {}, ...options } = {}) {
  const server = await modelServer(script);
  const notices = [];
  const grader = new Grader({
    root: '.',
    redact: (text) => text,
    onNotice: (text) => notices.push(text),
    ...options,
  });
  const settings = { model: 'scripted', base_url: server.url, samples: 1, max_retries: 0, ...judge };
  const grade = async (grading = {}, trace = {}, signal = new AbortController().signal) => {
    const graded = await grader.grade(subjectOf({ judge: settings, ...grading }), traceOf(trace), { env, signal });
    return { ...graded.verdicts[0], ...graded };
  };
  return { ...server, notices, settings, grade };
}
