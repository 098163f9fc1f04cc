const AGENT = String.raw`const ORDERS = {
  1001: { status: 'shipped', carrier: 'DHL' },
  1002: { status: 'being packed' },
};

function findOrder({ id }) {
  return ORDERS[id] ?? null;
}

// Replace the body with a call to your own agent. It may be async.
// The request has inputs, messages, config, case and attempt.
// The reply is the answer alone, or { output } with steps, or with your model's own messages.
// Put your agent's history in the reply's state, and the next turn's request has it too.
function answer({ messages }) {
  const id = /\d{4}/.exec(messages.at(-1).content)?.[0];
  if (!id) return { output: 'What is your order number?', steps: [] };

  const order = findOrder({ id });
  return {
    output: order ? 'Order ' + id + ' is ' + order.status + '.' : 'There is no order ' + id + '.',
    steps: [{ kind: 'tool', name: 'find_order', input: { id }, output: order, status: 'ok' }],
  };
}
`;

export const MODULE_AGENT = `// A starter agent. Casetrace calls the default export once for each turn of a case.
// To see your own agent's tool calls without reporting them, add capture: proxy to the suite's target.
${AGENT.replace('function answer', 'export default function answer')}`;

export function httpAgent(port: number): string {
  return `// A starter agent behind HTTP. Casetrace posts each turn of a case to it as JSON.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

${AGENT}
createServer(async (request, response) => {
  try {
    const reply = await answer(await json(request));
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
}).listen(${port}, '127.0.0.1', () => console.log('The agent is listening on http://127.0.0.1:${port}/'));
`;
}
