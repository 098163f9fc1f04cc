import { tool } from '@langchain/core/tools';
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import * as z from 'zod';
import { INSTRUCTIONS, MODEL, toolsWith } from '../order-desk/desk.mjs';

if (process.env.OTEL_EXPORTER_OTLP_ENDPOINT) await import('./tracing.mjs');

const tools = toolsWith(z).map(({ run, ...definition }) => tool(run, definition));
const model = new ChatOpenAI({ model: MODEL }).bindTools(tools);

const graph = new StateGraph(MessagesAnnotation)
  .addNode('model', async ({ messages }) => ({
    messages: [await model.invoke([['system', INSTRUCTIONS], ...messages])],
  }))
  .addNode('tools', new ToolNode(tools))
  .addEdge(START, 'model')
  .addConditionalEdges('model', toolsCondition)
  .addEdge('tools', 'model')
  .compile();

export default async function answer({ messages }) {
  return (await graph.invoke({ messages })).messages.at(-1).text;
}
