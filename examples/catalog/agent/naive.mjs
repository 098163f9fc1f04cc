// The first draft of the assistant. It trusts whatever comes first, and the traces show what that costs.
import { setTimeout as sleep } from 'node:timers/promises';

export function namedIn(text, hits) {
  return hits.filter(({ name }) => text.includes(name));
}

export async function readSpecs(hits, { call }) {
  const all = [];
  for (const { sku } of hits) all.push(await call('get_specs', { sku }));
  return all;
}

export function shortlist(hits, { purpose }, agent) {
  if (purpose) return readSpecs(hits, agent);
  agent.think('The best seller is usually a good choice.');
  return readSpecs(hits.slice(0, 1), agent);
}

export async function findStock({ sku, warehouses }, { call }) {
  for (let tries = 0; tries < 4; tries++) {
    const stock = await call('check_stock', { sku, warehouse: warehouses[0] });
    if (stock) return stock;
    await sleep(15);
  }
}

export function choosePage(pages) {
  return pages[0];
}

export function claimsToCheck({ figures, attribute }) {
  return figures.filter((figure) => figure.attribute === attribute);
}
