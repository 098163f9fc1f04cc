import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { Store } from '../../../core/store/store';
import { eventually, hostTests } from '../support/host-tests';

const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
const command = vscode.commands.executeCommand;
const prompts = [];
let tokensPerRequest = 100;

/** A provider registered with the real editor, as a chat extension's would be. Only its replies are scripted. */
const provider = {
  provideLanguageModelChatInformation: () => [
    {
      id: 'one',
      name: 'Scripted One',
      family: 'scripted',
      version: '1',
      maxInputTokens: 8000,
      maxOutputTokens: 1000,
      capabilities: {},
    },
  ],
  provideTokenCount: async () => tokensPerRequest,
  async provideLanguageModelChatResponse(_model, messages, _options, progress) {
    prompts.push(messages.flatMap(({ content }) => content.map((part) => part.value)).join('\n'));
    const assertions = [{ id: 'a1', reason: 'It does.', quotes: ['You asked'], verdict: 'met' }];
    const reply = JSON.stringify({ assertions, fabrication: false, alternative: false });
    for (const part of [reply.slice(0, 20), reply.slice(20)]) progress.report(new vscode.LanguageModelTextPart(part));
  },
};

async function verdictOf(id) {
  await command('casetrace.runCase', { uri: vscode.Uri.file(join(root, 'shop.cases.yaml')).toString(), case: id });
  const [result] = new Store(root).read('latest').results;
  assert.equal(result.case, id);
  return result.shown.verdicts[0];
}

let registration;

export const run = hostTests({
  async 'with no judge, an assertion is ungraded'() {
    assert.equal((await verdictOf('a')).status, 'ungraded');
  },

  async 'a model that the editor lends is chosen, and judges'() {
    registration = vscode.lm.registerLanguageModelChatProvider('scripted', provider);
    await eventually(async () => assert.equal((await vscode.lm.selectChatModels({ vendor: 'scripted' })).length, 1));
    // The first choice of each list is the one wanted.
    const setUp = command('casetrace.setUpJudge');
    await eventually(async () => {
      await command('workbench.action.acceptSelectedQuickOpenItem');
      assert.notEqual(prompts.length, 0);
    });
    await setUp;
    assert.equal((await verdictOf('a')).status, 'pass');
    assert.match(prompts.at(-1), /Repeats the question/);
  },

  async 'a request too long for the model is an error, and is not sent'() {
    tokensPerRequest = 9000;
    const sent = prompts.length;
    const { status, reason } = await verdictOf('b');
    assert.equal(status, 'error');
    assert.match(reason, /9,000 tokens/);
    assert.equal(prompts.length, sent);
  },

  async 'a model that has gone is an error that says what to do'() {
    registration.dispose();
    await eventually(async () => assert.equal((await vscode.lm.selectChatModels({ vendor: 'scripted' })).length, 0));
    const { status, reason } = await verdictOf('c');
    assert.equal(status, 'error');
    assert.match(reason, /Set up judge/);
  },
});
