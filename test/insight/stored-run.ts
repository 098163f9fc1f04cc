import { recordAttempt } from '../../core/run/record';
import { Redactor } from '../../core/run/redactor';
import { Store } from '../../core/store/store';
import { project } from '../support/project';

export const SUITE = 'shop.cases.yaml';

const STATUS_LETTERS = { p: 'pass', f: 'fail', e: 'error', u: 'ungraded' };
const SCORES = { pass: 1, fail: 0, error: null, ungraded: null };

export function verdict(evaluator, status, fields = {}) {
  return { evaluator, by: 'check', status, score: SCORES[status], reason: `It is a ${status}.`, ...fields };
}

/** Tool calls from `[name, input, status]`. */
export function calls(...list) {
  return list.map(([name, input = {}, status = 'ok'], index) => ({ id: index + 1, kind: 'tool', name, input, status }));
}

/**
 * Stores a run as the engine does. Each result has the fields of its plan, and `attempts`: a letter for each
 * (p, f, e or u), or objects with `status` or `verdicts`, fields of the `trace` and the `body`, and `figures`.
 */
export function storeRun(root, results, { suite = {}, header = {}, outcome = 'finished' } = {}) {
  const store = new Store(root);
  const entries = results.map(({ attempts = 'p', ...fields }, index) => ({
    attempts:
      typeof attempts === 'string' ? [...attempts].map((letter) => ({ status: STATUS_LETTERS[letter] })) : attempts,
    planned: {
      ...{ suite: SUITE, case: `case-${index + 1}`, config: null, line: index + 2, question: 'How much is it?' },
      ...{ repeats: attempts.length, pass_if: 'majority', inputs_fingerprint: 'i', grading_fingerprint: 'g' },
      ...{ traits: [], distractors: [], tags: [], ...fields },
    },
  }));
  const suites = [...new Set(entries.map(({ planned }) => planned.suite))].map((file) => ({
    ...{ file, name: 'shop', traits: {}, distractors: {}, failure_labels: {}, handoff_tools: [], ...suite },
  }));
  // Ids hold the time to the millisecond, and the order of runs must not be left to their random tails.
  for (const start = Date.now(); Date.now() === start;);
  const writer = store.create(
    { kind: 'run', tags: [], suites, ...header },
    entries.map(({ planned }) => planned),
  );
  const redactor = new Redactor([]);
  for (const { planned, attempts } of entries) {
    attempts.forEach(
      ({ status = 'pass', verdicts = [verdict('contains', status)], trace, body: more, figures }, index) => {
        const conversation = [{ role: 'user', content: planned.question }];
        const body = {
          ...more,
          verdicts,
          trace: { version: 1, conversation, output: 'It is $40.', steps: [], coverage: 'unknown', ...trace },
        };
        writer.append(recordAttempt({ ...planned, attempt: index + 1 }, body, redactor, figures));
      },
    );
  }
  writer.end(outcome, store.read(writer.folder).summary);
  return store.read(writer.folder);
}

/** A project, with `store` to add a run to it. */
export function projectWithRuns(files) {
  const folder = project(files);
  return { ...folder, store: (results, options) => storeRun(folder.root, results, options) };
}

/** One result for each letter. */
export const withStatuses = (letters, fields = {}) => [...letters].map((attempts) => ({ attempts, ...fields }));

/** Text that would act, were it taken for markup, a script, a formula, a link or a command. */
export const HOSTILE =
  `=1+1</script><img src="http://127.0.0.1:9/x" onerror="window.hacked=1"><script>window.hacked=1</script><!--` +
  ` ]]> &amp; '"\`|\\| [a](http://127.0.0.1:9/) @octocat\n::error::forged\r\n##[error]forged \u001b[31m\u0000\u2028`;

export function storeHostileRun(root, status = 'fail') {
  const text = (field) => `${HOSTILE} ${field}`;
  const steps = calls([text('tool'), { [text('key')]: text('value') }]).map((step) => ({
    ...step,
    output: text('output'),
  }));
  const attempt = {
    verdicts: [verdict(text('evaluator'), status, { reason: text('reason'), at: { file: text('file'), line: 3 } })],
    trace: { output: text('answer'), steps, coverage: 'complete', latency_ms: 5, cost_usd: 0.01 },
  };
  const results = [text('config'), '__proto__'].map((config) => ({
    ...{ suite: text('suite'), case: text('case'), config, question: text('question'), source: text('source') },
    ...{ traits: [text('trait'), 'constructor'], distractors: [text('distractor')], tags: [text('tag'), '__proto__'] },
    attempts: [attempt],
  }));
  return storeRun(root, results, {
    suite: { name: text('name'), judge_model: text(status), judge_fingerprint: status },
    header: { git: { commit: text('commit'), branch: text('branch'), dirty: true } },
  });
}
