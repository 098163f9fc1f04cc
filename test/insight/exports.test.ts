import { hostname } from 'node:os';
import { parse } from 'csv-parse/sync';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { HOSTILE, projectWithRuns, storeHostileRun, storeRun, verdict, withStatuses } from './stored-run';

function parseXml(text) {
  expect(XMLValidator.validate(text)).toBe(true);
  return new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(text);
}

test('JUnit keeps failures, errors and ungraded results apart', async () => {
  const { store, cli, read } = projectWithRuns();
  store([
    { case: 'true', config: 'fast', attempts: [{ trace: { latency_ms: 1500 } }] },
    { case: 'true', attempts: 'f' },
    ...withStatuses('eu'),
  ]);
  await cli(['report', '--junit', 'out/deep/junit.xml']);
  expect(parseXml(read('out/deep/junit.xml')).testsuites).toMatchObject({
    ...{ tests: '4', failures: '1', errors: '1', skipped: '1' },
    testsuite: {
      name: 'shop',
      testcase: [
        { name: 'true [fast]', file: 'shop.cases.yaml', line: '2', time: '1.500' },
        { name: 'true', failure: { message: 'contains: It is a fail.' } },
        { error: { message: 'contains: It is a error.' } },
        { skipped: { message: 'contains: It is a ungraded.' } },
      ],
    },
  });
});

test('the last answer of a conversation is not given as the reply to its first question', async () => {
  const { store, cli, read } = projectWithRuns();
  const conversation = ['Any room?', 'Thames.', 'Book it'].map((content, at) => ({
    role: at === 1 ? 'assistant' : 'user',
    content,
  }));
  store([{ question: 'Any room?', attempts: [{ status: 'fail', trace: { conversation, output: 'For when?' } }] }]);
  await cli(['report', '--junit', 'a.xml', '--csv', 'a.csv', '--otlp', 'a.jsonl']);
  expect(read('a.xml')).toContain('First question of 2: Any room?\nLast answer: For when?');
  expect(read('a.csv')).toContain('"Any room?\nBook it","For when?"');
  expect(read('a.jsonl')).toContain('{"key":"input.value","value":{"stringValue":"Book it"}}');
});

test('hostile text stays text in JUnit, CSV and Markdown', async () => {
  const { root, cli, read } = projectWithRuns();
  const baseline = storeHostileRun(root, 'pass').header.id;
  storeHostileRun(root);
  await cli(['report', '--junit', 'r.xml', '--csv', 'r.csv', '--markdown', 'r.md', '--baseline', baseline]);

  expect(read('r.xml')).not.toMatch(/[^\P{Cc}\t\r\n]/u);
  expect(parseXml(read('r.xml')).testsuites.testsuite.testcase[0].failure['#text']).toContain(
    '<script>window.hacked=1</script><!-- ]]> &amp;',
  );

  const rows = parse(read('r.csv'), { bom: true });
  expect(rows).toHaveLength(3);
  expect(rows[1]).toContain(`'${HOSTILE} answer`);
  expect(rows.flat().filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual([]);

  const html = new MarkdownIt({ html: true, linkify: true }).render(read('r.md'));
  expect(html).toContain('<code>=1+1&lt;/script&gt;');
  expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/hacked|127\.0|octocat|forged|1\+1/);
});

test('CSV has whole answers, empty cells for unknown figures, and a column for each evaluator', async () => {
  const { store, cli, read } = projectWithRuns();
  const output = 'é'.repeat(1000);
  store([
    { attempts: [{ trace: { output, latency_ms: 12 } }] },
    { attempts: [{ verdicts: [verdict('called', 'fail')], trace: { output: 'x'.repeat(40_000) } }] },
  ]);
  await cli(['report', '--csv', 'r.csv']);
  const rows = parse(read('r.csv'), { bom: true, columns: true });
  expect(rows[0]).toMatchObject({
    answer: output,
    latency_median_ms: '12',
    cost_per_task_usd: '',
    'verdict:contains': 'pass',
    'verdict:called': '',
  });
  expect(rows[1].answer.length).toBeLessThan(32_767);
});

test('CSV keeps text that a spreadsheet would turn into another number or a date', async () => {
  const { store, cli, read } = projectWithRuns();
  const ids = ['007', '1.10', '3-4', '1e5', '4111111111111111', '42', '7 days'];
  store(ids.map((id) => ({ case: id, attempts: [{ trace: { output: 'yes' } }] })));
  await cli(['report', '--csv', 'r.csv']);
  const cells = parse(read('r.csv'), { bom: true, columns: true }).map((row) => row.case);
  expect(cells).toEqual(["'007", "'1.10", "'3-4", "'1e5", "'4111111111111111", '42', '7 days']);
});

test("Markdown of a large, wordy run fits a pull request's comment", async () => {
  const { store, cli, read } = projectWithRuns();
  const results = (status) =>
    Array.from({ length: 40 }, (_, index) => `${index}${'x'.repeat(200)}`).flatMap((name) =>
      [...'abcdefghijkl'].map((config) => ({
        ...{ case: name, config, traits: [name], distractors: [name], tags: [name], source: name },
        attempts: [{ verdicts: [verdict(name, status, { reason: 'why '.repeat(200) })] }],
      })),
    );
  const baseline = store(results('pass')).header.id;
  store(results('fail'));
  await cli(['report', '--markdown', 'r.md', '--baseline', baseline]);
  expect(read('r.md')).toContain('And 455 more.');
  expect(read('r.md').length).toBeLessThan(65_536);
});

test("annotations point at the verdict's line from the repository's root, and add to the job summary", async () => {
  const { path, cli, read } = projectWithRuns({ 'summary.md': 'Earlier.\n' });
  const verdicts = [
    verdict('contains', 'fail', { reason: '100% off\nline two', at: { file: 'casetrace.yaml', line: 9 } }),
  ];
  storeRun(path('evals'), [{ attempts: 'u' }, { case: 'a,b:c', attempts: [{ verdicts }] }, {}]);
  const options = { cwd: path('evals'), env: { GITHUB_STEP_SUMMARY: path('summary.md') } };
  const { stdout, stderr } = await cli(['report', '--github', '--json'], options);
  expect(JSON.parse(stdout).summary.total).toBe(3);
  expect(stderr.split('\n')).toEqual([
    '::error file=evals/casetrace.yaml,line=9,title=a%2Cb%3Ac failed::contains: 100%25 off%0Aline two',
    '::warning file=evals/shop.cases.yaml,line=2,title=case-1 is ungraded::contains: It is a ungraded.',
  ]);
  expect(read('summary.md')).toMatch(/^Earlier\.\n## Casetrace/);
});

test('hostile text cannot start a workflow command of its own', async () => {
  const { root, cli } = projectWithRuns();
  storeHostileRun(root);
  const { stdout } = await cli(['report', '--github']);
  expect(stdout.split(/[\r\n]/).filter((line) => /^\s*::/.test(line))).toEqual(
    Array(2).fill(expect.stringMatching(/^::error file=[^:,]+,line=3,title=[^:,]+::/)),
  );
});

test('no export names the machine or a path on it', async () => {
  const { store, cli, read, root } = projectWithRuns();
  store(withStatuses('pf'));
  const formats = ['html', 'markdown', 'junit', 'csv', 'otlp'];
  await cli(['report', ...formats.flatMap((format) => [`--${format}`, format])]);
  for (const format of formats) {
    expect(read(format)).toContain('case-2');
    expect(read(format)).not.toContain(root.slice(-8));
    expect(read(format)).not.toContain(`"${hostname()}"`);
  }
});

test('a file that cannot be written does not stop the others, and a suite is never overwritten', async () => {
  const { store, cli, read } = projectWithRuns({ taken: '', 'a.cases.yaml': 'cases: []' });
  store([{}]);
  expect(await cli(['report', '--junit', 'taken/r.xml', '--csv', 'r.csv'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Cannot write taken/r.xml'),
  });
  expect(read('r.csv')).toContain('case-1');
  for (const slip of ['a.cases.yaml', '.git', '--json'])
    expect(await cli(['report', '--junit', slip])).toMatchObject({ exitCode: 2 });
  expect(read('a.cases.yaml')).toBe('cases: []');
});

test("in Markdown a gate's sentence is prose, and only the names in it are code", async () => {
  const { store, cli, read } = projectWithRuns();
  const { id } = store(withStatuses('pp')).header;
  store(withStatuses('pf'));
  await cli(['report', '--markdown', 'r.md', '--baseline', id, '--min-pass-rate', '0.5']);
  expect(read('r.md')).toContain('**Gate held.** The pass rate of 50% (1/2) meets the minimum of 50%.');
  expect(read('r.md')).toContain(`Against the baseline \`${id}\`, 1 result no longer passes: \`case-2\` (fail).`);
});
