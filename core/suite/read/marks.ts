import { childOf, entriesOf, itemsOf, textOf, type Node, type Placed } from '../yaml/tree';
import { kept } from './kept';
import type { Sighting } from './values';

export type MarkKind = 'trait' | 'distractor' | 'tag' | 'tool' | 'path';

/** A name that means something outside its own piece. Its span leaves out any quotes. */
export interface Mark extends Placed {
  kind: MarkKind;
  name: string;
  /** Set where the name is declared, to its description. */
  declares?: string;
  /** It is in YAML that is broken, and may not be what it seems. */
  guessed?: boolean;
}

const USES = { trait: 'trait', distractor: 'distractor', tag: 'tag', 'tool-name': 'tool', path: 'path' } as const;
const DECLARATIONS = { traits: 'trait', distractors: 'distractor', tools: 'tool' } as const;
const SCRIPT = /^[^-\s][^\s=:]*\.(?:[cm]?[jt]s|py|rb|sh)$/;

export function nameSpan(node: Node): Placed {
  const quote = node.kind === 'scalar' && node.style === 'quoted' && !node.aliased && node.end - node.start > 1 ? 1 : 0;
  return { start: node.start + quote, end: node.end - quote, aliased: node.aliased };
}

export function marksOf(root: Node, sightings: Sighting[]): Mark[] {
  const marks: Mark[] = [];
  const add = (kind: MarkKind, node: Node, declares?: string) => {
    const name = textOf(node);
    const { start, end, aliased } = nameSpan(node);
    if (name !== undefined) marks.push({ kind, name, declares, start, end, aliased });
  };
  for (const { role, node } of sightings) {
    if (role in USES) add(USES[role as keyof typeof USES], node);
    if (!(role in DECLARATIONS)) continue;
    for (const { key, value } of entriesOf(node)) {
      add(DECLARATIONS[role as keyof typeof DECLARATIONS], key, textOf(childOf(value, 'description') ?? value) ?? '');
    }
  }
  const [, script] = itemsOf(childOf(root, 'target', 'command'));
  if (script && SCRIPT.test(textOf(script) ?? '')) add('path', script);
  return kept(marks);
}
