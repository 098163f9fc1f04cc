import { tools } from './tools.mjs';

/** Calls tools, and notes each call as a step for the reply. */
export function createRecorder() {
  const steps = [];
  const began = performance.now();
  const now = () => Math.round((performance.now() - began) * 10) / 10;
  let batches = 0;

  function think(thought) {
    steps.push({ kind: 'thought', name: 'plan', output: thought, status: 'ok', start_ms: now(), end_ms: now() });
  }

  /** The tool's result, or undefined where it failed. */
  async function call(name, input, batch) {
    const step = { kind: name === 'search_help' ? 'retrieval' : 'tool', name, input, batch, start_ms: now() };
    steps.push(step);
    try {
      Object.assign(step, { output: await tools[name](input), status: 'ok' });
    } catch (error) {
      Object.assign(step, { error: error.message, status: 'error' });
    }
    step.end_ms = now();
    return step.output;
  }

  function callInParallel(name, inputs) {
    const batch = inputs.length > 1 ? ++batches : undefined;
    return Promise.all(inputs.map((input) => call(name, input, batch)));
  }

  return { steps, think, call, callInParallel };
}
