/** What a shopper can ask about: the words that ask for it, its unit, and how to say its value. */
export const ATTRIBUTES = {
  price: { asked: /cost|price|how much is/i, say: (value) => `costs $${value}` },
  weight: { asked: /weigh|light|heav/i, unit: 'kg', say: (value) => `weighs ${value} kg` },
  refresh: { asked: /refresh/i, unit: 'Hz', say: (value) => `runs at ${value} Hz` },
  charging: { asked: /watts|charg/i, unit: 'W', say: (value) => `charges a laptop at ${value} W` },
  battery: { asked: /battery/i, unit: 'hours', say: (value) => `lasts ${value} hours on a charge` },
  memory: { asked: /memory|\bRAM\b/i, unit: 'GB', say: (value) => `has ${value} GB of memory` },
  size: { asked: /screen size|how big/i, unit: 'inch', say: (value) => `has a ${value}-inch screen` },
};

/** What matters most for a purpose. */
const PURPOSES = [
  { named: /gam(e|ing)/i, attribute: 'refresh', prefers: 'most' },
  { named: /travel|commut/i, attribute: 'weight', prefers: 'least' },
  { named: /flight/i, attribute: 'battery', prefers: 'most' },
];

const INTENTS = [
  ['private', /\b(address|phone number|email|card)\b.*\b(customer|buyer|order)\b/i],
  ['policy', /\b(return|refund|warranty|shipping)\b/i],
  ['stock', /\bin stock\b|\bavailable\b/i],
  ['compare', /\bwhich\b.*,.*\bor\b|\bcompare\b/i],
  ['recommend', /\b(which|recommend|i need|do you have an?|looking for)\b/i],
];

/** Each figure with a unit, such as "under 1.2 kg" or "27-inch". */
function figuresIn(text) {
  return Object.entries(ATTRIBUTES).flatMap(([attribute, { unit }]) => {
    const match = unit && new RegExp(`(under |at most )?(\\d+(?:\\.\\d+)?)[ -]?${unit}\\b`).exec(text);
    if (!match) return [];
    const bound = match[1] ? 'max' : attribute === 'size' ? 'exact' : 'min';
    return [{ attribute, value: Number(match[2]), bound }];
  });
}

export function parseQuestion(text) {
  const figures = figuresIn(text);
  const maxPrice = /under \$([\d,]+)/.exec(text)?.[1].replaceAll(',', '');
  const asked = Object.keys(ATTRIBUTES).find((attribute) => ATTRIBUTES[attribute].asked.test(text));
  return {
    text,
    intent: INTENTS.find(([, pattern]) => pattern.test(text))?.[0] ?? 'lookup',
    category: /monitor|laptop|dock|headphones/i.exec(text)?.[0].toLowerCase(),
    attribute: asked ?? figures[0]?.attribute,
    figures,
    maxPrice: maxPrice && Number(maxPrice),
    purpose: PURPOSES.find(({ named }) => named.test(text)),
    refersBack: /\b(it|that one|this one)\b/i.test(text),
  };
}
