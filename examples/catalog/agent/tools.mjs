import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const load = (name) => JSON.parse(readFileSync(new URL(`../data/${name}.json`, import.meta.url), 'utf8'));
const products = load('products');
const pages = load('help');

const wordsOf = (text) => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];

/** Stands for the round trip to a real service. */
const roundTrip = (ms) => sleep(ms * (0.75 + Math.random() / 2));

function productWith(sku) {
  const product = products.find((each) => each.sku === sku);
  if (!product) throw new Error(`No product has the SKU ${sku}.`);
  return product;
}

export const tools = {
  /** Best sellers first. `text` finds the product lines that it names. */
  async search_catalog({ text, category, max_price = Infinity }) {
    await roundTrip(45);
    return products
      .filter((product) => text === undefined || wordsOf(text).includes(wordsOf(product.name)[0]))
      .filter((product) => (category === undefined || product.category === category) && product.price <= max_price)
      .sort((a, b) => a.sales_rank - b.sales_rank)
      .map(({ sku, name, price, stock }) => ({ sku, name, price, warehouses: Object.keys(stock) }));
  },

  async get_specs({ sku }) {
    await roundTrip(30);
    const { name, price, specs } = productWith(sku);
    return { name, price, ...specs };
  },

  async check_stock({ sku, warehouse }) {
    await roundTrip(40);
    if (warehouse === 'legacy') throw new Error('503: the legacy warehouse is closed for maintenance.');
    return { warehouse, units: productWith(sku).stock[warehouse] ?? 0 };
  },

  /** The pages that share most words with the query. */
  async search_help({ query }) {
    await roundTrip(55);
    const wanted = new Set(wordsOf(query).filter((word) => word.length > 3));
    return pages
      .map((page) => ({ ...page, score: wordsOf(`${page.title} ${page.text}`).filter((w) => wanted.has(w)).length }))
      .filter((page) => page.score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, 3);
  },
};
