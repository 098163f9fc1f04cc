import { casesFor, runSuite } from './run';
import { sendJson, serve } from './server';

/**
 * Runs the cases a, b and c one after another through the proxy. The agent sends a tag as the model's name, and answers
 * "PID ADDRESS". `calls` gives each trace's tags, or its coverage where that is not complete.
 */
export async function runTagged(target, files) {
  const { url } = await serve((_request, response) =>
    sendJson(response, { choices: [{ message: { role: 'assistant', content: 'Hello' } }] }),
  );
  const { all } = await runSuite(
    { target: { ...target, capture: 'proxy', upstream: { openai: `${url}/v1` } }, cases: casesFor('a', 'b', 'c') },
    { files, concurrency: 1 },
  );
  const distinct = (word) => new Set(all.map(({ trace }) => trace.output.split(' ')[word])).size;
  return {
    calls: all.map(({ trace }) =>
      trace.coverage === 'complete' ? trace.steps.map(({ model }) => model).join(' ') : trace.coverage,
    ),
    workers: distinct(0),
    addresses: distinct(1),
  };
}
