import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alignSteps, firstDivergence } from '../../webview/diff/align';
import { numbered } from './stored-traces';

const call = (name, input = {}, fields = {}) => ({ kind: 'tool', name, input, output: 'done', ...fields });
const said = (name, output) => ({ kind: 'llm', name, output });
const align = (base, next) => alignSteps(numbered(base), numbered(next));
const picture = (pairs) => pairs.map(({ base, next, change }) => `${base?.id ?? '-'} ${change} ${next?.id ?? '-'}`);

test('pairs identical calls before calls that only share a tool', () => {
  const pairs = align(
    [call('get', { id: 1 }), call('get', { id: 2 }), call('save', { v: 1 })],
    [call('get', { id: 2 }), call('save', { v: 2 }), call('mail')],
  );
  expect(picture(pairs)).toEqual(['1 removed -', '2 same 1', '3 arguments 2', '- added 3']);
});

test('a matching call is paired even where a model call could have been instead', () => {
  const pairs = align([call('get'), said('small', 'Done.')], [said('small', 'Let me look.'), call('get')]);
  expect(picture(pairs)).toEqual(['- added 1', '1 same 2', '2 removed -']);
});

test('the order of parallel calls, the order of keys and plumbing are no difference', () => {
  const [a, b] = [call('a', { x: 1, y: 2 }, { batch: 1 }), call('b', {}, { batch: 1 })];
  const pairs = align([a, b], [{ kind: 'other', name: 'chain' }, b, { ...a, input: { y: 2, x: 1 } }]);
  expect(firstDivergence(pairs)).toBe(-1);
});

test("the first divergence is the first call that differs, not another model's wording", () => {
  const pairs = align(
    [said('small', 'Let me look.'), call('get')],
    [said('large', 'One moment.'), call('get', {}, { output: 'none' })],
  );
  expect(picture(pairs)).toEqual(['1 wording 1', '2 result 2']);
  expect(firstDivergence(pairs)).toBe(1);
});

test('traces with nothing in common are paired by position, and none of their steps is lost', () => {
  const many = (from) => Array.from({ length: 3000 }, (_, index) => call('get', { page: from + index }));
  const pairs = align(many(0), many(5000));
  expect(pairs.map(({ change }) => change)).toEqual(Array(3000).fill('arguments'));
});

test('each side of an alignment is its trace, whole and in order', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(2)).map(([name, n]) => call(name, { n })));
  const holds = (base, next) => {
    const pairs = align(base, next);
    expect(pairs.flatMap((pair) => pair.base ?? [])).toEqual(numbered(base));
    expect(pairs.flatMap((pair) => pair.next ?? [])).toEqual(numbered(next));
    expect(pairs.filter((pair) => pair.base && pair.next && pair.base.name !== pair.next.name)).toEqual([]);
    expect(firstDivergence(pairs) < 0).toBe(JSON.stringify(base) === JSON.stringify(next));
  };
  fc.assert(fc.property(steps, steps, holds), { seed: 7 });
});
