import * as vscode from 'vscode';
import * as z from 'zod';
import { parseHttpUrl } from '../../core/util/url';
import { answered } from '../faults';
import { inert } from '../text';
import type { Provider } from './providers';

export const PROMPT = { title: 'Set up judge', ignoreFocusOut: true };

const LIST_TIMEOUT_MS = 8000;
const modelListSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

function objectionTo(address: string): string | undefined {
  const url = parseHttpUrl(address);
  if (!url) return 'Start the address with https:// or http://.';
  if (url.username || url.password || url.search) return 'Leave credentials and the query out. The key comes next.';
  return undefined;
}

export async function askAddress({ baseUrl, example }: Provider): Promise<string> {
  if (baseUrl) return baseUrl;
  const prompt = 'The address of an endpoint that is compatible with OpenAI';
  const validateInput = (typed: string) => objectionTo(typed.trim());
  const typed = await answered(vscode.window.showInputBox({ ...PROMPT, prompt, placeHolder: example, validateInput }));
  return new URL(typed.trim()).href.replace(/(\/chat\/completions)?\/*$/, '');
}

export async function askKey(provider: Provider, baseUrl: string, stored: string | undefined) {
  if (provider.key === 'none') return stored;
  const ifEmpty = stored
    ? 'Leave it empty to keep the stored key'
    : provider.key === 'optional' && 'Leave it empty if none is needed';
  const typed = await answered(
    vscode.window.showInputBox({
      ...PROMPT,
      password: true,
      prompt: inert(`The API key. It is kept in the editor's secret storage, and sent only to ${baseUrl}`),
      placeHolder: ifEmpty || undefined,
      validateInput(key) {
        if (/[^!-~]/.test(key.trim())) return 'A key has no spaces or accents. Paste the key alone.';
        return key.trim() || ifEmpty ? undefined : `${provider.label} needs a key.`;
      },
    }),
  );
  return typed.trim() || stored;
}

/** Listing is a convenience that not every endpoint has. A real fault shows when the model is tried. */
async function listModels(baseUrl: string, key: string | undefined): Promise<string[]> {
  try {
    const response = await fetch(`${baseUrl}/models`, {
      headers: key ? { authorization: `Bearer ${key}` } : {},
      redirect: 'error',
      signal: AbortSignal.timeout(LIST_TIMEOUT_MS),
    });
    return modelListSchema
      .parse(await response.json())
      .data.map(({ id }) => id)
      .sort();
  } catch {
    return [];
  }
}

export async function askModel(baseUrl: string, key: string | undefined): Promise<string> {
  const choices = listModels(baseUrl, key).then((models) => [
    ...models.map((model) => ({ label: inert(model), model })),
    { label: '$(edit) Type a name…', model: undefined, alwaysShow: true },
  ]);
  const { model } = await answered(
    vscode.window.showQuickPick(choices, { ...PROMPT, placeHolder: 'Which model judges?' }),
  );
  if (model !== undefined) return model;
  const prompt = 'The model, as the endpoint names it. On Azure, the name of the deployment';
  const validateInput = (typed: string) => (typed.trim() ? undefined : 'Type the name of a model.');
  return (await answered(vscode.window.showInputBox({ ...PROMPT, prompt, validateInput }))).trim();
}
