// The order desk that the framework examples put an agent in front of.
import { readFileSync } from 'node:fs';

const orders = JSON.parse(readFileSync(new URL('orders.json', import.meta.url), 'utf8'));

export const MODEL = 'gpt-5.4-mini';
export const INSTRUCTIONS = 'You answer questions about orders. Look each one up, and never guess.';

/** Each framework brings its own copy of zod. */
export const toolsWith = (z) => [
  {
    name: 'find_orders',
    description: "Lists the ids of a customer's orders",
    schema: z.object({ customer: z.string() }),
    run: ({ customer }) => JSON.stringify(orders.filter((order) => order.customer === customer).map(({ id }) => id)),
  },
  {
    name: 'get_order',
    description: "Gives one order's item, status and total",
    schema: z.object({ id: z.string() }),
    run: ({ id }) => JSON.stringify(orders.find((order) => order.id === id) ?? { missing: id }),
  },
];
