import { asText, canonicalJson } from '../../../util/json';
import { readToolInput } from '../tool-input';
import { isEmpty } from '../values';
import { stepsWithin, type Node } from './tree';

/** Leaves one step for each call that two instrumentations both recorded, and each token on one step. */
export function countOnce(nodes: readonly Node[]): void {
  const innermostFirst = nodes.toReversed();
  for (const node of innermostFirst) {
    if (node.kind === 'llm') dropWrappingModelCall(node);
    if (node.kind === 'tool' || node.kind === 'retrieval') dropWrappedCall(node);
  }
  dropTwins(nodes);
  for (const figure of ['usage', 'cost'] as const) dropRollUps(innermostFirst, figure);
}

/** Makes `copy` plumbing, once `kept` has whatever only the copy knew. */
function absorb(kept: Node, copy: Node): void {
  kept.usage ??= copy.usage;
  kept.cost ??= copy.cost;
  kept.model ??= copy.model;
  kept.callId ??= copy.callId;
  kept.input ??= copy.input;
  kept.output ??= copy.output;
  kept.finish ??= copy.finish;
  kept.cut &&= copy.cut;
  if (!kept.prompt?.length) kept.prompt = copy.prompt;
  if (!kept.reply?.length) kept.reply = copy.reply;
  if (kept.kind === 'tool' && copy.span.error !== undefined)
    kept.span = { ...kept.span, error: kept.span.error || copy.span.error };
  Object.assign(copy, { kind: 'other', name: undefined, usage: undefined, cost: undefined });
}

function dropWrappingModelCall(outer: Node): void {
  const inner = stepsWithin(outer).filter((node) => node.kind === 'llm');
  if (inner.length === 1 && inner[0]) absorb(inner[0], outer);
  else if (inner.length > 1) outer.kind = 'other';
}

const nameOf = (node: Node) => node.name ?? node.span.name;

function dropWrappedCall(outer: Node): void {
  const [inner, ...others] = stepsWithin(outer).filter((node) => node.kind === outer.kind);
  if (!inner || others.length > 0 || nameOf(inner) !== nameOf(outer)) return;
  const [a, b] = [outer, inner].map((node) => readToolInput(node.input));
  const same =
    outer.callId !== undefined && inner.callId !== undefined
      ? outer.callId === inner.callId
      : isEmpty(a) || isEmpty(b) || canonicalJson(a) === canonicalJson(b);
  if (same) absorb(outer, inner);
}

function replyOf({ reply = [] }: Node): string {
  return canonicalJson(reply.map(({ text, calls }) => [text, calls.map(({ name, input }) => [name, input])]));
}

/** Whether `inner`, which ran while `outer` did, is another record of the same call. */
function areTwins(outer: Node, inner: Node): boolean {
  if (outer.kind !== inner.kind) return false;
  if (inner.kind === 'tool') {
    const sameCall = inner.callId !== undefined && inner.callId === outer.callId && nameOf(inner) === nameOf(outer);
    return sameCall && (inner.span.name !== outer.span.name || asText(inner.input) === asText(outer.input));
  }
  const sameQuestion = outer.prompt?.at(-1)?.text === inner.prompt?.at(-1)?.text;
  const sameName = outer.span.name === inner.span.name;
  if (outer.responseId !== undefined && inner.responseId !== undefined) {
    return outer.responseId === inner.responseId && (sameQuestion || !sameName);
  }
  // Like requests made in parallel come from one instrumentation, which gives them one name.
  if (sameName || !sameQuestion || !inner.reply?.length) return false;
  const [a, b] = [outer.model ?? '', inner.model ?? ''];
  return (a.includes(b) || b.includes(a)) && replyOf(outer) === replyOf(inner);
}

/** Calls still running that a new one is compared with. */
const MAX_RUNNING = 64;

function dropTwins(nodes: readonly Node[]): void {
  let running: Node[] = [];
  for (const node of nodes) {
    if (node.kind !== 'llm' && node.kind !== 'tool') continue;
    running = running.filter((other) => (other.span.end ?? 0) > node.at).slice(-MAX_RUNNING);
    const twin = running.find((other) => areTwins(other, node));
    if (!twin) running.push(node);
    else {
      // The inner record is the client library's, which has the call ids. The outer has the place in the tree.
      if (node.reply?.length) twin.reply = node.reply;
      if (node.prompt?.length) twin.prompt = node.prompt;
      absorb(twin, node);
    }
  }
}

/** A model call's figure is its own. Any other span's is a sum, wherever a span below it has one. */
function dropRollUps(innermostFirst: readonly Node[], figure: 'usage' | 'cost'): void {
  const hasBelow = new Set<Node | undefined>();
  for (const node of innermostFirst) {
    if (node.kind !== 'llm' && node[figure] !== undefined) {
      const [only, ...others] = node.children.filter((child) => child.kind === 'llm');
      // Some frameworks put a model call's figures on the turn around it.
      const handsDown = only && others.length === 0 && only[figure] === undefined && node.kind !== 'agent';
      if (handsDown) Object.assign(only, { [figure]: node[figure] });
      if (handsDown || hasBelow.has(node)) node[figure] = undefined;
      hasBelow.add(node);
    }
    if (node[figure] !== undefined || hasBelow.has(node)) hasBelow.add(node.parent);
  }
}
