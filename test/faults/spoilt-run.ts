import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { FILES } from '../../core/store/layout';

const ODD_VALUES = [null, '', 'constructor', -1, 0, 0.5, 1e9, 1e308, true, [], {}];

const slotsOf = (value) =>
  Object.entries(value).flatMap(([key, item]) => [
    [value, key],
    ...(item && typeof item === 'object' ? slotsOf(item) : []),
  ]);

/** An odd number gets past the schema where other values do not, so it is put where a number was. */
function withOddValue(text, name, at, odd) {
  const records = name.endsWith('.jsonl')
    ? text
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [JSON.parse(text)];
  const slots = records
    .flatMap(slotsOf)
    .filter(([owner, key]) => typeof odd !== 'number' || typeof owner[key] === 'number');
  const [owner, key] = slots[at % slots.length];
  owner[key] = odd;
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** Spoils one file of a stored run at a time, by a cut or by an odd value, and says how. Then it mends the file. */
export function* spoilings(folder, count) {
  const draw = fc.tuple(fc.constantFrom(...Object.values(FILES)), fc.nat(), fc.constantFrom(undefined, ...ODD_VALUES));
  const numRuns = Number(process.env.CASETRACE_PROPERTY_RUNS ?? count);
  const read = (name) => [join(folder, name), readFileSync(join(folder, name), 'utf8')];
  const whole = new Map(Object.values(FILES).map(read));
  for (const [name, at, odd] of fc.sample(draw, { seed: 9, numRuns, unbiased: true })) {
    const [file, text] = read(name);
    writeFileSync(file, odd === undefined ? text.slice(0, at % text.length) : withOddValue(text, name, at, odd));
    if (name === FILES.bodies && odd !== undefined) pointAtBodies(folder);
    yield `${name} with ${JSON.stringify(odd) ?? 'a cut'} at ${at}`;
    for (const [path, content] of whole) writeFileSync(path, content);
  }
}

/** Without this, a body of another length would be refused unread. */
function pointAtBodies(folder) {
  const linesOf = (name) => readFileSync(join(folder, name), 'utf8').trimEnd().split('\n');
  const lengths = linesOf(FILES.bodies).map((line) => Buffer.byteLength(line));
  let offset = 0;
  const attempts = linesOf(FILES.attempts).map((line, index) => {
    const body = [offset, lengths[index]];
    offset += lengths[index] + 1;
    return `${JSON.stringify({ ...JSON.parse(line), body })}\n`;
  });
  writeFileSync(join(folder, FILES.attempts), attempts.join(''));
}
