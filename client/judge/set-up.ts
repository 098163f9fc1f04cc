import * as vscode from 'vscode';
import { stringify } from 'yaml';
import { CONFIG_NAME } from '../../core/suite/find';
import { UserError } from '../../core/util/errors';
import { formatCount } from '../../core/util/format';
import { LENS_COMMANDS } from '../../server/protocol';
import { answered, MendableError, notify, requireTrust, type Remedy } from '../faults';
import type { JudgeChoice } from '../runner/protocol';
import type { Services } from '../services';
import { inert } from '../text';
import { editorModels } from './editor-model';
import { askAddress, askKey, askModel, PROMPT } from './endpoint-prompts';
import { PROVIDERS, type Provider } from './providers';
import type { JudgeAccess } from './saved';

export const SET_UP_JUDGE = {
  title: 'Set up judge',
  apply: () => vscode.commands.executeCommand('casetrace.setUpJudge'),
};

type Chosen = JudgeAccess & { judge: JudgeChoice };

function nameOf(judge: JudgeChoice): string {
  return judge.kind === 'editor' ? judge.name : `${judge.endpoint.model} at ${new URL(judge.endpoint.base_url).host}`;
}

async function chooseEndpoint(provider: Provider, { storedKeys = {} }: JudgeAccess): Promise<Chosen> {
  const baseUrl = await askAddress(provider);
  const key = await askKey(provider, baseUrl, storedKeys[baseUrl]);
  const model = await askModel(baseUrl, key);
  return {
    judge: { kind: 'endpoint', endpoint: { model, base_url: baseUrl } },
    storedKeys: { ...storedKeys, ...(key && { [baseUrl]: key }) },
  };
}

async function chooseEditorModel({ storedKeys }: JudgeAccess): Promise<Chosen> {
  const choices = (await editorModels()).map((model) => ({
    label: inert(model.name),
    description: inert(`${model.vendor}, reads ${formatCount(model.maxInputTokens)} tokens`),
    model,
  }));
  if (choices.length === 0) {
    throw new MendableError(
      'The editor offers no model. Sign in to a chat extension, or choose an endpoint.',
      SET_UP_JUDGE,
    );
  }
  const { model } = await answered(
    vscode.window.showQuickPick(choices, { ...PROMPT, placeHolder: 'Which model judges?' }),
  );
  return { judge: { kind: 'editor', vendor: model.vendor, id: model.id, name: model.name }, storedKeys };
}

function waysToShare({ judge, storedKeys }: Chosen): Remedy[] {
  if (judge.kind === 'editor') return [];
  const api_key_env = storedKeys?.[judge.endpoint.base_url] && 'JUDGE_API_KEY';
  const settings = stringify({ judge: { ...judge.endpoint, api_key_env } });
  return [{ title: 'Copy its YAML', apply: () => vscode.env.clipboard.writeText(settings) }];
}

/** Nothing is saved until the model has answered, so a slip never replaces a judge that works. */
async function tryAndSave({ projects, runner, judge: saved }: Services, access: Chosen): Promise<void> {
  const name = nameOf(access.judge);
  try {
    await runner.perform(projects.home(), { kind: 'tryJudge' }, { title: `Trying ${name}`, access });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new MendableError(`${name} did not answer, so nothing was saved. ${error.message}`, SET_UP_JUDGE);
  }
  await saved.write(access);
  const scope = `In this editor it now judges the suites that name no judge. The command line needs one in ${CONFIG_NAME}.`;
  const regrade = { title: 'Re-grade', apply: () => vscode.commands.executeCommand(LENS_COMMANDS.regrade) };
  notify('info', `${name} answered. ${scope}`, regrade, ...waysToShare(access));
}

export async function setUpJudge(services: Services): Promise<void> {
  requireTrust();
  const current = await services.judge.read();
  const choose = (chosen: () => Promise<Chosen>) => async () => tryAndSave(services, await chosen());
  const forget = async () => {
    await services.judge.write({});
    notify('info', 'The judge and its stored keys are forgotten.');
  };
  const choices = [
    { label: "The editor's models", description: 'No key needed', act: choose(() => chooseEditorModel(current)) },
    ...PROVIDERS.map((provider) => ({
      label: provider.label,
      description: provider.baseUrl,
      act: choose(() => chooseEndpoint(provider, current)),
    })),
    ...(current.judge ? [{ label: 'Forget the judge and all stored keys', act: forget }] : []),
  ];
  const placeHolder = current.judge ? `The judge is now ${nameOf(current.judge)}` : 'Who grades English assertions?';
  await (await answered(vscode.window.showQuickPick(choices, { ...PROMPT, placeHolder }))).act();
}
