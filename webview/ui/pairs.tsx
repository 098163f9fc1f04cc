import type { ComponentChildren } from 'preact';

/** Names and values in two columns. A pair with nothing to say is left out. */
export function Pairs({ pairs }: { pairs: Record<string, ComponentChildren> }) {
  const said = Object.entries(pairs).filter(([, value]) => value);
  return <dl class="pairs">{said.map(([name, value]) => [<dt>{name}</dt>, <dd>{value}</dd>])}</dl>;
}
