import { expect, test } from 'vitest';
import * as run from './fixtures';
import { ANSWER, imported, lines, otlp, QUESTION } from './fixtures';

const [root, first, price, stock, second] = run.genAi;
const withAttributes = (span, attributes) => ({ ...span, attributes: { ...span.attributes, ...attributes } });
const prompted = (messages) => withAttributes(second, { 'gen_ai.input.messages': JSON.stringify(messages) });
const stopped = (id) =>
  run.span(id, 1, 'chat', [id, id + 1], {
    'gen_ai.operation.name': 'chat',
    'gen_ai.response.finish_reasons': 'tool_calls',
  });
const counted = (total) =>
  run.langSmith.map((each) => ({ ...each, total_tokens: { chain: total, llm: 140 }[each.run_type] }));
const session = run.claudeCode
  .toSpliced(6, 0, { type: 'system', subtype: 'hook', sessionId: 's1' })
  .map((entry, index) => ({ ...entry, uuid: `u${index}`, parentUuid: `u${index - 1}` }));

test.each([
  ['a question and an answer', 'unknown', { input: QUESTION, output: ANSWER }],
  ['a record with no steps, said outright', 'complete', { input: QUESTION, output: ANSWER, steps: [] }],
  ["a record with another tool's steps", 'unknown', { input: QUESTION, output: ANSWER, steps: [{ action: 'search' }] }],
  ['a request alone', 'unknown', { messages: run.chat.slice(0, 2) }],
  ['a request with only the text of its answer', 'partial', { messages: run.chat.slice(0, 2), output: ANSWER }],
  [
    'messages with their calls beside them',
    'partial',
    { messages: [run.chat[1], run.chat[5]], intermediate_steps: [['search']] },
  ],
  ['a response alone', 'partial', { choices: [{ message: run.chat[5] }] }],
  ['messages that stop at a call', 'partial', run.chat.slice(0, 3)],
  ['a request that goes on from a stored response', 'partial', { previous_response_id: 'r0', input: run.responses }],
  ['spans without their root', 'partial', otlp(run.genAi.slice(1))],
  ['a LangSmith run that has not ended', 'partial', run.langSmith.map((each) => ({ ...each, end_time: null }))],
  [
    'LangSmith runs without a child that they name',
    'partial',
    run.langSmith.map((each) => ({ ...each, child_run_ids: ['r9'] })),
  ],
  ['a trajectory that goes on in another file', 'partial', { ...run.atif, continued_trajectory_ref: 'next.json' }],
  ['messages that stop at a result', 'partial', { messages: run.chat.slice(0, 5) }],
  ['a scored rollout that ends at a result', 'complete', { reward: 1, messages: run.chat.slice(0, 5) }],
  [
    'messages that stop at a request',
    'partial',
    [...run.chat, { role: 'user', content: 'Thanks. Order it now, then send me the bill.' }],
  ],
  ['messages that end in thanks', 'complete', [...run.chat, { role: 'user', content: 'Great, thanks!' }]],
  ['a session', 'complete', lines(session)],
  ['a session without one of its turns', 'partial', lines(session.toSpliced(4, 2))],
  [
    'a session that is cut in its second turn',
    'partial',
    lines([...run.claudeCode, { type: 'result', result: ANSWER }, run.claudeCode[1]]),
  ],
  [
    "a session without its sub-agent's calls",
    'partial',
    lines(session.with(5, { ...session[5], toolUseResult: { totalToolUseCount: 4 } })),
  ],
  ['spans that stop at a tool', 'partial', otlp([root, first, price, stock])],
  [
    'spans with a tool that has not ended',
    'partial',
    run.genAi.map(run.consoleSpan).with(2, { ...run.consoleSpan(price), end_time: null }),
  ],
  [
    'spans whose prompt repeats the recorded calls',
    'complete',
    otlp([root, first, price, stock, prompted(run.chat.slice(0, 5))]),
  ],
  ['spans whose prompt repeats a call that none records', 'partial', otlp([root, prompted(run.chat.slice(0, 5))])],
  [
    'spans whose prompt holds the calls of an earlier turn',
    'complete',
    otlp([root, prompted([...run.chat, run.chat[1]])]),
  ],
  [
    'spans with a tool for each stop of the model',
    'complete',
    otlp([root, stopped(2), price, stopped(6), stock, second]),
  ],
  ['spans with fewer tools than stops of the model', 'partial', otlp([root, stopped(2), price, stopped(6), second])],
  [
    "a tool server's spans, with a model call of its own",
    'partial',
    [{ ...run.consoleSpan(price), kind: 'SERVER' }, run.consoleSpan({ ...second, parentId: price.id })],
  ],
  [
    'spans with dropped attributes',
    'partial',
    JSON.stringify(otlp(run.genAi)).replace('"name":"chat"', '$&,"droppedAttributesCount":9'),
  ],
  [
    "Jaeger's spans with dropped events",
    'partial',
    run.jaeger(run.genAi.with(1, withAttributes(first, { 'otel.dropped_events_count': 2 }))),
  ],
  [
    'spans whose reply was cut to a length',
    'partial',
    otlp([
      root,
      withAttributes(first, { 'gen_ai.output.messages': first.attributes['gen_ai.output.messages'].slice(0, 90) }),
      second,
    ]),
  ],
  [
    'spans whose model wrote broken JSON',
    'complete',
    otlp([root, withAttributes(second, run.genAiChat([1, 1], { type: 'text', content: '{"parts": [' }))]),
  ],
  [
    'a LangSmith patch without its post',
    'partial',
    [...run.langSmith, { id: 'r9', trace_id: 'r1', end_time: run.iso(60), outputs: {} }],
  ],
  ['LangSmith runs with all the tokens of their root', 'complete', counted(280)],
  ['LangSmith runs with fewer tokens than their root', 'partial', counted(400)],
  ['a trajectory that skips a step', 'partial', { ...run.atif, steps: run.atif.steps.toSpliced(1, 1) }],
  ['a trajectory that stops at a result', 'partial', { ...run.atif, steps: run.atif.steps.slice(0, 2) }],
])('the coverage of %s is %s', async (_name, coverage, content) => {
  const { trace } = await imported({ 'trace.json': content });
  expect(trace.coverage).toBe(coverage);
  expect(trace.coverage_note === undefined).toBe(coverage === 'complete');
});
