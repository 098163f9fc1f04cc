import assert from 'node:assert/strict';
import { join } from 'node:path';
import { casetraceSuite, DISTRACTORS, projectWith, questions, SUITE, TRAITS } from './support/inputs.mjs';
import { openInServer } from './support/lsp.mjs';
import {
  atLeast,
  atMost,
  casetrace,
  CLI,
  medians,
  memory,
  peakMib,
  ROUNDS,
  row,
  table,
  time,
  timed,
  times,
} from './support/measure.mjs';
import { startModel } from './support/model.mjs';
import { programOf } from './support/peers.mjs';

const DIAGNOSTICS = 'textDocument/publishDiagnostics';
const TRAIT = 'constraint_satisfaction';
const KEYSTROKES = 4 * ROUNDS + 1;
/** The peer waits this long before it validates, which is a choice and not work. */
const PEER_DELAY_MS = 200;

/** Far smaller than our own schema, so that the peer does the least work that finds the same fault. */
function peerSchema() {
  const object = (properties) => ({ type: 'object', properties });
  const listOf = (items) => ({ type: 'array', items });
  const metadata = object({ traits: listOf({ enum: TRAITS }), distractors: listOf({ enum: DISTRACTORS }) });
  return JSON.stringify(object({ cases: listOf(object({ id: { type: 'string' }, metadata })) }));
}

const SERVERS = {
  ours: {
    args: () => [CLI, 'lsp', '--stdio'],
    delayMs: 0,
    options: { initializationOptions: { casetraceClient: true } },
  },
  peer: {
    args: () => [programOf('yaml-language-server'), '--stdio'],
    delayMs: PEER_DELAY_MS,
    options: {
      settings: {
        yaml: {
          validate: true,
          completion: true,
          schemaStore: { enable: false },
          kubernetesCRDStore: { enable: false },
          schemas: { './schema.json': '*.cases.yaml' },
        },
      },
    },
  },
};

/** The end of the first line past the middle of the file that ends as `pattern` does. */
function endOfLine(lines, pattern) {
  const line = lines.findIndex((text, index) => index >= lines.length / 2 && pattern.test(text));
  return { line, character: lines[line].length };
}

const marks = (line) => (params) => params.diagnostics.some(({ range }) => range.start.line === line);

async function after(editor, act, method, accepts) {
  const { ms } = await timed(() => Promise.all([editor.next(method, accepts), act()]));
  return ms;
}

async function startUp({ args, options }, file, text) {
  const lines = text.split('\n');
  const { line } = endOfLine(lines, new RegExp(`${TRAIT}$`));
  const spoilt = lines.with(line, `${lines[line]}x`).join('\n');
  const { ms, value: editor } = await timed(async () => {
    const editor = await openInServer(args(), file, { ...options, text: spoilt });
    await after(editor, editor.open, DIAGNOSTICS, marks(line));
    return editor;
  });
  const mib = peakMib(editor.pid);
  editor.close();
  return { ms, mib };
}

async function typing({ args, options, delayMs }, file) {
  const editor = await openInServer(args(), file, options);
  const end = endOfLine(editor.lines, new RegExp(`${TRAIT}$`));
  const inside = { ...end, character: end.character - 4 };
  const clear = (act) => after(editor, act, DIAGNOSTICS, (params) => !marks(end.line)(params));
  await clear(editor.open);
  const figures = await medians(async () => {
    const keystroke = await after(editor, () => editor.edit(end, 0, 'x'), DIAGNOSTICS, marks(end.line));
    await clear(() => editor.edit(end, 1, ''));

    const marked = editor.next(DIAGNOSTICS, marks(end.line));
    const completion = await timed(async () => {
      await editor.edit(inside, 4, '');
      return editor.request('textDocument/completion', { position: inside });
    });
    assert.ok((completion.value.items ?? completion.value).some(({ label }) => label === TRAIT));
    await marked;
    await clear(() => editor.edit(inside, 0, TRAIT.slice(-4)));
    return { keystroke: keystroke - delayMs, completion: completion.ms };
  }, KEYSTROKES);
  const mib = peakMib(editor.pid);
  editor.close();
  return { ...figures, mib };
}

/** A keystroke spoils a passing check, until the verdict on its line is a failure. */
async function liveVerdict(file) {
  const editor = await openInServer(SERVERS.ours.args(), file, SERVERS.ours.options);
  const end = endOfLine(editor.lines, / contains: (?!Atlantis)/);
  const until = (status, act) =>
    after(editor, act, 'casetrace/verdicts', ({ lines }) =>
      lines.some((each) => each.line === end.line && each.status === status),
    );
  await until('pass', async () => {
    await editor.open();
    await editor.notify('casetrace/viewport', {
      uri: editor.uri,
      ranges: [{ start: end.line - 25, end: end.line + 25 }],
    });
  });
  const { ms } = await medians(async () => {
    const ms = await until('fail', () => editor.edit(end, 0, 'x'));
    await until('pass', () => editor.edit(end, 1, ''));
    return { ms };
  }, KEYSTROKES);
  editor.close();
  return ms;
}

export default async function editing() {
  const model = await startModel();
  const suiteOf = (count) => {
    const text = casetraceSuite(questions(count), model.url);
    const root = projectWith({ [SUITE]: text, 'schema.json': peerSchema() });
    return { root, text, file: join(root, SUITE) };
  };
  const { root, text, file } = suiteOf(1000);
  const [ours, peer] = [await typing(SERVERS.ours, file), await typing(SERVERS.peer, file)];
  const start = await medians(() => startUp(SERVERS.ours, file, text));
  const peerStart = await medians(() => startUp(SERVERS.peer, file, text));
  const against = (work, own, theirs, goal, unit = time) =>
    row(work, unit(own), unit(theirs), ...(goal ? atLeast(theirs / own, goal) : [times(theirs / own), '']));

  table('Editing 1,000 cases', 'Work', 'Casetrace', 'yaml-language-server', 'Ratio', 'Goal');
  against("Keystroke to diagnostics, without the peer's delay", ours.keystroke, peer.keystroke, 20);
  against('Completion after a keystroke', ours.completion, peer.completion, 40);
  against('Process start to first diagnostics', start.ms, peerStart.ms, 2);
  against("The same, without the peer's delay", start.ms, peerStart.ms - PEER_DELAY_MS, 2);
  against('Peak memory at first diagnostics', start.mib, peerStart.mib, 2.5, memory);
  against('Peak memory after typing', ours.mib, peer.mib, 2.5, memory);

  const large = await typing(SERVERS.ours, suiteOf(5000).file);
  await casetrace(['run'], root);
  const live = await liveVerdict(file);
  model.close();
  const itself = (work, own, usual, goal) => row(work, time(own), time(usual), ...atMost(own / usual, goal));
  table('Editing, against our own time at 1,000 cases', 'Work', 'Time', 'Against', 'Ratio', 'Goal');
  itself('Keystroke to diagnostics, 5,000 cases', large.keystroke, ours.keystroke, 3);
  itself('Completion, 5,000 cases', large.completion, ours.completion, 3);
  itself('Keystroke to live verdict', live, ours.keystroke, 2);
}
