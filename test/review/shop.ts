import { execa } from 'execa';
import { REVIEW_FILE } from '../../core/store/review-store';
import { judgement, modelServer } from '../support/model-server';
import { cleanEnvironment, project } from '../support/project';

const AGENT = `export default ({ inputs }) => ({
  output: inputs.answer,
  steps: [{ kind: 'tool', name: 'search', input: { text: inputs.query }, output: 'Vela 27C, 90 W, $349. Orin U27, 65 W, $299.' }],
});`;

const CASES = `cases:
  - id: right
    inputs: { query: Which monitor charges at 90 W?, answer: The Vela 27C at $349. }
    outputs: { assertions: [Recommends the Vela 27C, Gives the price OR a link] }
    metadata: { traits: [spec_lookup] }
  - id: weak
    inputs: { query: Which monitor charges my 90 W laptop?, answer: Take the Orin U27. }
    outputs: { assertions: [Names one monitor], forbidden: [Recommends a 65 W monitor] }
    metadata: { traits: [constraint_satisfaction, spec_lookup] }
  - id: partial
    inputs: { query: What does the Vela cost?, answer: The Vela 27C is about 350 dollars. }
    outputs: { assertions: [Talks about the Vela 27C, Gives the price] }
    metadata: { traits: [numeric_grounding] }
  - id: no-specs
    inputs: { query: How tall is the Vela?, answer: It is tall. }
    outputs: { checks: [{ called: get_specs }] }
    metadata: { traits: [spec_lookup] }
`;

/** The judge of a suite in which `right` passes, `weak` breaks a prohibition and `partial` misses its second assertion. */
export function shopJudge({ prompt }) {
  if (prompt.includes('Choose the label'))
    return JSON.stringify({ reason: 'The price was in step 1.', label: 'ignored_evidence' });
  if (prompt.includes('Take the Orin')) return judgement(['met', 'contradicted'], { quotes: ['Orin U27, 65 W'] });
  return judgement(['met', prompt.includes('about 350') ? 'missed' : 'met']);
}

/** A project whose suite has run once. `no-specs` fails a check, and no judge reads it. */
export async function shop(script = shopJudge, settings = '') {
  const judge = await modelServer(script);
  const head = `name: shop\ntarget: { module: { path: agent.mjs } }\njudge: ${judge.settings({ samples: 1, max_retries: 0 })}\n`;
  const folder = project({
    'agent.mjs': AGENT,
    'shop.cases.yaml': `${head}failure_labels: { rude: It is curt }\n${settings}${CASES}`,
  });
  const { run } = await folder.json(['run']);
  const review = (id, ...flags) => folder.json(['review', '--case', id, ...flags]);
  const lines = () => folder.read(REVIEW_FILE).trimEnd().split('\n');
  return { ...folder, judge, run, review, lines };
}

/** Makes the project a real repository, cut off from the developer's own git settings. */
export async function repository({ root, path, write }) {
  write('.git/own-config', '[user]\nname = Test\nemail = test@example.invalid\n');
  const env = cleanEnvironment({ GIT_CONFIG_GLOBAL: path('.git/own-config'), GIT_CONFIG_NOSYSTEM: '1' });
  const git = (...args) => execa('git', args, { cwd: root, env, extendEnv: false, reject: false });
  const commit = async () => {
    await git('add', '--all');
    await git('commit', '--message', 'Work');
  };
  await git('init', '--initial-branch', 'main');
  await commit();
  /** Does each piece of work on a branch of its own from main, and merges the first into the second. */
  const diverge = async (one, other) => {
    for (const [branch, work] of Object.entries({ one, other })) {
      await git('checkout', '-B', branch, 'main');
      await work();
      await commit();
    }
    return git('merge', '--no-edit', 'one');
  };
  return { git, commit, diverge };
}
