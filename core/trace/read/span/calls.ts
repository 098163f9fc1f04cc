import { canonicalJson, isObject } from '../../../util/json';
import { readOutput } from '../message/parts';
import { readUtterances } from '../message/shapes';
import { Unanswered } from '../message/unanswered';
import type { Call, CallResult, Utterance } from '../message/utterance';
import { readToolInput } from '../tool-input';
import { decoded, objectOf, unquoted, type Maybe } from '../values';
import type { Node } from './tree';

type Request = NonNullable<Node['request']>;

const DECORATION = /^(?:execute_tool |running tool: |tools\/call )|\.tool$/g;

/**
 * A call can be recorded as a model's request, as a span, and in the history of each later request.
 * This joins each request to its span, and returns a node for each request that has none.
 */
export function joinCalls(nodes: readonly Node[]): Node[] {
  const requests: Request[] = [];
  const unanswered = new Unanswered<Request>();
  const toolNames = new Set<string>();
  for (const node of nodes) if (node.kind === 'tool') toolNames.add(readTool(node));
  for (const node of nodes) {
    if (node.kind === 'llm') {
      const calls = (node.reply ?? []).flatMap((said) => said.calls);
      const made = calls.map((call, position) => ({ by: node, call, position }));
      for (const request of made) requests.push(request);
      unanswered.add(made.map((item) => ({ call: item.call, item })));
    } else if (node.kind === 'tool')
      node.request = exactRequestFor(node, unanswered) ?? unanswered.take((call) => call.name === node.name);
    else if (node.kind === undefined && !toolNames.has(node.span.name)) {
      // A span of no kind that is named after a tool which the model just asked for is that tool's run.
      node.request = unanswered.take((call) => call.name === node.span.name);
      if (node.request) readTool(Object.assign(node, { kind: 'tool' }));
    }
  }

  // Coarse or skewed clocks can put a tool's span before the model call that asked for it.
  for (const node of nodes) if (node.kind === 'tool') node.request ??= exactRequestFor(node, unanswered);

  const run = new Set(nodes.map((node) => node.request));
  const unrecorded = requests.filter((request) => !run.has(request)).map(nodeOfRequest);
  const tools = [...nodes.filter((node) => node.request), ...unrecorded];
  for (const tool of tools) {
    // A span may lack the arguments, or hold a lone argument without its name.
    if (!isObject(tool.input) || isWrapped(tool)) tool.input = tool.request?.call.input ?? tool.input;
  }
  findResults(
    nodes,
    tools.filter((tool) => tool.output === undefined),
  );
  return unrecorded;
}

/** Whether the span's input shares no key with the request, as in `{ args: [], kwargs: {} }`. */
function isWrapped({ input, request }: Node): boolean {
  const asked = request?.call.input;
  return isObject(asked) && !Object.keys(objectOf(input)).some((key) => Object.hasOwn(asked, key));
}

/** Takes a tool's name, arguments and result out of the framework's wrappers, and returns the name. */
function readTool(node: Node): string {
  node.name ??= node.span.name.replace(DECORATION, '');
  node.input = readToolInput(node.input);
  const result = wrappedResult(node.output);
  if (result) {
    node.output = result.output;
    node.callId ??= result.id;
    if (result.failed) node.span = { ...node.span, error: node.span.error ?? result.error ?? '' };
  } else node.output = readOutput(unquoted(node.output));
  return node.name;
}

/** LangChain records the message that carries a tool's result, and MCP a list of content blocks. */
function wrappedResult(raw: Maybe): CallResult | undefined {
  if (typeof raw === 'string' && !/"(?:tool_call_id|isError|content)"/.test(raw)) return undefined;
  const value = objectOf(decoded(raw));
  if (Array.isArray(value.content) && typeof value.isError === 'boolean') {
    return { output: readOutput(value.content), failed: value.isError };
  }
  const [said, ...others] = readUtterances(isObject(value.output) ? value.output : value);
  return said?.role === 'tool' && others.length === 0 ? said.results[0] : undefined;
}

/** The request with this span's id or, as many spans have none or one of their own, with its arguments. */
function exactRequestFor({ name, callId, input }: Node, unanswered: Unanswered<Request>): Request | undefined {
  let given: string | undefined;
  const sameArguments = (call: Call) =>
    canonicalJson(call.input) === (given ??= canonicalJson(input)) ||
    (typeof input === 'string' && Object.values(objectOf(call.input))[0] === input);
  const sameId = (call: Call) => callId !== undefined && call.id === callId;
  return (
    unanswered.take((call) => sameId(call) && call.name === name) ??
    unanswered.take(sameId) ??
    unanswered.take((call) => call.name === name && sameArguments(call))
  );
}

function nodeOfRequest(request: Request): Node {
  const { by, call, position } = request;
  const at = Math.max(by.at, by.span.end ?? 0);
  const start = by.span.end === undefined ? undefined : at;
  const span = { traceId: '', id: `${by.span.id} ${position}`, name: call.name, start, attributes: {}, events: [] };
  return {
    kind: 'tool',
    name: call.name,
    span,
    parent: by.parent,
    children: [],
    depth: by.depth,
    at,
    request,
    unrecorded: true,
  };
}

/** The results that a prompt holds after the model's last reply, which are the new ones. */
function newResults(prompt: readonly Utterance[]): CallResult[] {
  return prompt.slice(prompt.findLastIndex((said) => said.role === 'assistant') + 1).flatMap((said) => said.results);
}

/** Where no span has a tool's result, the next request to the model does. */
function findResults(nodes: readonly Node[], tools: readonly Node[]): void {
  if (tools.length === 0) return;
  const lacking = new Map(tools.map((tool) => [tool.request?.call, tool]));
  const unanswered = new Unanswered<Call>();
  const settle = (results: CallResult[]) => {
    for (const result of results) {
      const call = unanswered.answeredBy(result);
      const tool = call && lacking.get(call);
      if (tool) tool.told = result;
    }
  };
  for (const { kind, prompt = [], reply = [] } of nodes) {
    if (kind !== 'llm') continue;
    settle(newResults(prompt));
    unanswered.add(reply.flatMap((said) => said.calls).map((call) => ({ call, item: call })));
    settle(reply.flatMap((said) => said.results));
  }
}
