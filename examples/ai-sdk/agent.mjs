import { openai } from '@ai-sdk/openai';
import { isStepCount, streamText, tool } from 'ai';
import * as z from 'zod';
import { INSTRUCTIONS, MODEL, toolsWith } from '../order-desk/desk.mjs';

if (process.env.OTEL_EXPORTER_OTLP_ENDPOINT) await import('./tracing.mjs');

const tools = Object.fromEntries(
  toolsWith(z).map(({ name, description, schema, run }) => [
    name,
    tool({ description, inputSchema: schema, execute: run }),
  ]),
);

export default function answer({ messages }) {
  return streamText({ model: openai(MODEL), instructions: INSTRUCTIONS, messages, tools, stopWhen: isStepCount(8) })
    .text;
}
