import { Agent, assistant, run, setTraceProcessors, tool, user } from '@openai/agents';
import * as z from 'zod';
import { INSTRUCTIONS, MODEL, toolsWith } from '../order-desk/desk.mjs';

// By default the SDK uploads a trace of every run to OpenAI.
setTraceProcessors([]);
if (process.env.OTEL_EXPORTER_OTLP_ENDPOINT) await import('./tracing.mjs');

const agent = new Agent({
  name: 'Order desk',
  model: MODEL,
  instructions: INSTRUCTIONS,
  tools: toolsWith(z).map(({ name, description, schema, run }) =>
    tool({ name, description, parameters: schema, execute: run }),
  ),
});

export default async function answer({ messages }) {
  const history = messages.map(({ role, content }) => (role === 'user' ? user(content) : assistant(content)));
  return (await run(agent, history)).finalOutput;
}
