// The same decisions as in naive.mjs, made after looking.

export function namedIn(text, hits) {
  return hits.filter(({ name }) => new RegExp(`\\b${name}\\b`, 'i').test(text));
}

export function readSpecs(hits, { callInParallel }) {
  const inputs = hits.map(({ sku }) => ({ sku }));
  return callInParallel('get_specs', inputs);
}

function meets(specs, { attribute, value, bound }) {
  const actual = specs[attribute];
  return { min: actual >= value, max: actual <= value, exact: actual === value }[bound];
}

export async function shortlist(hits, { figures }, agent) {
  const fitting = (await readSpecs(hits, agent)).filter((specs) => figures.every((figure) => meets(specs, figure)));
  agent.think(`Every condition is met by ${fitting.map(({ name }) => name).join(', ') || 'none of them'}.`);
  return fitting;
}

export async function findStock({ sku, warehouses }, { call, think }) {
  for (const warehouse of warehouses) {
    const stock = await call('check_stock', { sku, warehouse });
    if (stock) return stock;
    think(`The ${warehouse} warehouse does not answer, and asking again will not help.`);
  }
}

export function choosePage(pages, think) {
  think('Only a current policy page can answer this.');
  return pages.find((page) => page.section === 'policy' && !page.archived);
}

export function claimsToCheck({ figures }) {
  return figures;
}
