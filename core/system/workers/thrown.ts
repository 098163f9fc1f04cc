import { inspect } from 'node:util';

const MOST_FRAMES = 4;
const MOST_CAUSES = 3;
const FACTS = ['code', 'status', 'statusCode', 'type'];
const FRAME = /^\s+at /;
const OURS = new URL('.', import.meta.url).href;

/** Its class, its message and the codes that this lacks. An SDK's error also holds whole requests, which stay out. */
function headline(error: unknown): string {
  if (typeof error === 'string') return error;
  if (!(error instanceof Error)) {
    const message = (error as { error?: { message?: unknown } } | undefined)?.error?.message;
    return inspect(error, { depth: 0 }) + (typeof message === 'string' ? `: ${message}` : '');
  }
  const lines = inspect(error, { depth: 0 }).split('\n');
  const firstFrame = lines.findIndex((line) => FRAME.test(line));
  const text = firstFrame < 0 ? String(error) : lines.slice(0, firstFrame).join('\n');
  const facts = Object.entries(error)
    .filter(([key, value]) => FACTS.includes(key) && (typeof value === 'string' || typeof value === 'number'))
    .filter(([, value]) => !text.includes(String(value)))
    .map(([key, value]) => `${key}: ${String(value)}`);
  return facts.length > 0 ? `${text} (${facts.join(', ')})` : text;
}

/** The frames in the user's own files, or where there are none, those in libraries. */
function framesOf(error: unknown): string[] {
  const stack = error instanceof Error ? String(error.stack) : '';
  const frames = stack.split('\n').filter((line) => FRAME.test(line) && !line.includes(OURS) && !/\bnode:/.test(line));
  const own = frames.filter((line) => !line.includes('node_modules'));
  return (own.length > 0 ? own : frames).slice(0, MOST_FRAMES);
}

function causeOf(error: unknown): unknown {
  return error instanceof AggregateError ? error.errors[0] : error instanceof Error ? error.cause : undefined;
}

/** What was thrown, what caused it, and where. */
export function describeThrown(error: unknown): string {
  const lines = [headline(error)];
  for (let cause = causeOf(error); cause != null && lines.length <= MOST_CAUSES; cause = causeOf(cause)) {
    lines.push(`Caused by ${headline(cause)}`);
  }
  return [...lines, ...framesOf(error)].join('\n');
}
