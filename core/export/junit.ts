import { XMLBuilder } from 'fast-xml-parser';
import { attemptsOf } from '../insight/results';
import { reasonOf } from '../insight/wording';
import type { Result, Run } from '../store/records';
import { labelOf } from '../trace/result-key';
import { tally } from '../trace/status';
import { groupBy, sumKnown } from '../util/collections';
import { oneLine } from '../util/format';

const ELEMENTS = { fail: 'failure', error: 'error', ungraded: 'skipped' };

/** XML 1.0 cannot hold these at all, not even as character references. */
const NOT_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export function toJUnit({ header, results }: Run): string {
  const names = new Map(header.suites.map(({ file, name }) => [file, name]));
  const testsuite = [...groupBy(results, ({ suite }) => suite)].map(([file, own]) => ({
    '@name': names.get(file) ?? file,
    '@file': file,
    '@timestamp': header.created_at.slice(0, 19),
    ...countsOf(own),
    testcase: own.map(testCaseOf),
  }));
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  const xml = builder.build({ testsuites: { '@name': 'casetrace', ...countsOf(results), testsuite } });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xml.replace(NOT_XML, '\uFFFD')}`;
}

function countsOf(results: Result[]) {
  const { total, fail, error, ungraded } = tally(results);
  return { '@tests': total, '@failures': fail, '@errors': error, '@skipped': ungraded, ...timeOf(results) };
}

function timeOf(results: Result[]) {
  const ms = sumKnown(attemptsOf(results).map(({ stats }) => stats.latency_ms));
  return ms === undefined ? {} : { '@time': (ms / 1000).toFixed(3) };
}

function testCaseOf(result: Result) {
  const { suite, line, status, question, shown } = result;
  const testCase = {
    '@name': labelOf(result),
    // The path, since two suites may share a name and CI systems merge tests that share a class and a name.
    '@classname': suite,
    '@file': suite,
    ...(line === undefined ? {} : { '@line': line }),
    ...timeOf([result]),
  };
  if (status === 'pass') return testCase;
  const reason = reasonOf(result);
  const turns = shown?.stats.turns ?? 1;
  const [asked, answered] = turns > 1 ? [`First question of ${turns}`, 'Last answer'] : ['Question', 'Answer'];
  const details = `${reason}\n\n${asked}: ${question}\n${answered}: ${shown?.preview ?? '(none)'}`;
  return { ...testCase, [ELEMENTS[status]]: { '@message': oneLine(reason, 300), '#text': details } };
}
