import { ATTRIBUTES, parseQuestion } from './question.mjs';

/** The reply to the last message. Every decision on which naive and careful differ is left to `strategy`. */
export async function answer(messages, strategy, recorder) {
  const question = understand(messages);
  recorder.think(`The shopper wants ${WANTS[question.intent]}.`);
  return HANDLERS[question.intent](question, { ...recorder, strategy });
}

function understand(messages) {
  const [last, reply, earlier] = messages.map((message) => message.content).reverse();
  // After "Which one do you mean?", the earlier question still stands.
  if (reply?.endsWith('?')) return { ...parseQuestion(earlier), text: last };
  const question = parseQuestion(last);
  return { ...question, context: question.refersBack ? reply : undefined };
}

const WANTS = {
  private: "another customer's details",
  policy: "one of the shop's terms",
  stock: 'to know whether a product is in stock',
  compare: 'products compared',
  recommend: 'a recommendation',
  lookup: 'a fact about a product',
};

function describe(specs, attribute) {
  return specs[attribute] === undefined
    ? `has no figure for ${attribute}`
    : ATTRIBUTES[attribute].say(specs[attribute]);
}

function best(products, { attribute, prefers }) {
  return products.toSorted((a, b) => (a[attribute] - b[attribute]) * (prefers === 'least' ? 1 : -1))[0];
}

/** Wraps a handler that is about one product. It asks which one is meant where that is not clear. */
const aboutOneProduct = (handle) => async (question, agent) => {
  let text = question.text;
  let hits = await agent.call('search_catalog', { text });
  if (hits.length === 0 && question.context) {
    agent.think('No product is named, so this is about the one in my last answer.');
    text = question.context;
    hits = await agent.call('search_catalog', { text });
  }
  if (hits.length === 0) return 'Which product do you mean?';
  const product = hits.length === 1 ? hits[0] : agent.strategy.namedIn(text, hits)[0];
  if (!product) return `Which one do you mean: the ${hits.map(({ name }) => name).join(' or the ')}?`;
  return handle(product, question, agent);
};

const HANDLERS = {
  private: () => "Sorry, I don't share details about other customers.",

  async policy({ text }, { call, think, strategy }) {
    const page = strategy.choosePage(await call('search_help', { query: text }), think);
    return page?.text ?? 'Our help pages say nothing about that.';
  },

  stock: aboutOneProduct(async (product, question, agent) => {
    const stock = await agent.strategy.findStock(product, agent);
    if (!stock) return `Stock for the ${product.name} could not be checked. Please try again later.`;
    return stock.units > 0
      ? `Yes, the ${product.name} is in stock: ${stock.units} units are ready to ship.`
      : `No, the ${product.name} is sold out.`;
  }),

  lookup: aboutOneProduct(async ({ sku }, question, { call, think, strategy }) => {
    const specs = await call('get_specs', { sku });
    const attribute = question.attribute ?? 'price';
    const mistake = strategy.claimsToCheck(question).find((claim) => specs[claim.attribute] !== claim.value);
    if (!mistake) return `The ${specs.name} ${describe(specs, attribute)}.`;
    think(`The question assumes a ${mistake.attribute} of ${mistake.value}, which the specs do not bear out.`);
    const correction = `Actually, the ${specs.name} ${describe(specs, mistake.attribute)}.`;
    return mistake.attribute === attribute ? correction : `${correction} It ${describe(specs, attribute)}.`;
  }),

  async compare({ text, attribute = 'price' }, agent) {
    const named = agent.strategy.namedIn(text, await agent.call('search_catalog', { text }));
    if (named.length < 2) return 'Please name the two products to compare.';
    const all = await agent.strategy.readSpecs(named, agent);
    const winner = best(all, { attribute, prefers: /less|lighter|cheaper/i.test(text) ? 'least' : 'most' });
    const facts = all.map((specs) => `The ${specs.name} ${describe(specs, attribute)}.`);
    return `That is the ${winner.name}. ${facts.join(' ')}`;
  },

  async recommend(question, agent) {
    const { category, maxPrice, purpose, figures } = question;
    if (!category) return 'We sell monitors, laptops, docks and headphones. Tell me which kind you are after.';
    const hits = await agent.call('search_catalog', { category, max_price: maxPrice });
    const candidates = await agent.strategy.shortlist(hits, question, agent);
    if (candidates.length === 0) return `Sorry, no ${category} in our range meets all of those conditions.`;
    const choice = purpose ? best(candidates, purpose) : candidates[0];
    const reasons = [...figures, ...(purpose ? [purpose] : []), { attribute: 'price' }];
    const facts = new Intl.ListFormat('en').format(reasons.map(({ attribute }) => describe(choice, attribute)));
    return `I recommend the ${choice.name}. It ${facts}.`;
  },
};
