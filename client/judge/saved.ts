import type * as vscode from 'vscode';
import * as z from 'zod';
import { tryParseJson } from '../../core/util/json';
import { judgeChoiceSchema, type Start } from '../runner/protocol';

/** The judge for suites that name none, and each key by the endpoint that it may be sent to. */
export type JudgeAccess = Pick<Start, 'judge' | 'storedKeys'>;

const CHOICE = 'judge';
const KEYS = 'keys';
const keysSchema = z.record(z.string(), z.string());

/** It is kept with the user and not in settings, so that no workspace can choose where a key is sent. */
export class SavedJudge {
  constructor(private readonly context: Pick<vscode.ExtensionContext, 'globalState' | 'secrets'>) {}

  async read(): Promise<JudgeAccess> {
    const { globalState, secrets } = this.context;
    const judge = judgeChoiceSchema.safeParse(globalState.get(CHOICE)).data;
    // Merely opening the system's keyring can bring up a prompt, which those who stored no key are spared.
    const stored = globalState.get(KEYS) ? await secrets.get(KEYS) : undefined;
    return { judge, storedKeys: keysSchema.safeParse(tryParseJson(stored ?? '')).data };
  }

  async write({ judge, storedKeys = {} }: JudgeAccess): Promise<void> {
    const { globalState, secrets } = this.context;
    const hasKeys = Object.keys(storedKeys).length > 0;
    if (hasKeys) await secrets.store(KEYS, JSON.stringify(storedKeys));
    else if (globalState.get(KEYS)) await secrets.delete(KEYS);
    await globalState.update(KEYS, hasKeys);
    await globalState.update(CHOICE, judge);
  }
}
