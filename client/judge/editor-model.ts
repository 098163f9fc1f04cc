import * as vscode from 'vscode';
import type { Message } from '../../core/trace/trace';
import { messageOf } from '../../core/util/errors';
import { formatCount } from '../../core/util/format';
import type { FromRunner, JudgeChoice, ToRunner } from '../runner/protocol';

const JUSTIFICATION = 'Casetrace grades the answers of your agent against the assertions of your cases.';

/** The editor's models have no system role. */
function toEditorMessage({ role, content }: Message): vscode.LanguageModelChatMessage {
  const chat = vscode.LanguageModelChatMessage;
  return role === 'assistant' ? chat.Assistant(content) : chat.User(content);
}

/** Some editors that run VS Code's extensions have no models to lend. */
export async function editorModels(selector?: vscode.LanguageModelChatSelector): Promise<vscode.LanguageModelChat[]> {
  return (await (vscode.lm as Partial<typeof vscode.lm> | undefined)?.selectChatModels?.(selector)) ?? [];
}

/** Answers one runner's requests with a model of the editor's. */
export class LentModel implements vscode.Disposable {
  private readonly asking = new Map<number, vscode.CancellationTokenSource>();

  constructor(
    private readonly choice: JudgeChoice | undefined,
    private readonly send: (message: ToRunner) => void,
  ) {}

  handle(message: Extract<FromRunner, { type: 'chat' | 'chatCancel' }>): void {
    if (message.type === 'chat') void this.answer(message.id, message.messages);
    else this.asking.get(message.id)?.cancel();
  }

  dispose(): void {
    for (const source of this.asking.values()) source.cancel();
  }

  private async answer(id: number, messages: Message[]): Promise<void> {
    const source = new vscode.CancellationTokenSource();
    this.asking.set(id, source);
    try {
      this.send({ type: 'chatReply', id, text: await this.complete(messages, source.token) });
    } catch (error) {
      const lasting = error instanceof vscode.LanguageModelError && error.code !== 'Unknown';
      this.send({ type: 'chatFault', id, message: messageOf(error), lasting });
    } finally {
      this.asking.delete(id);
      source.dispose();
    }
  }

  private async complete(messages: Message[], token: vscode.CancellationToken): Promise<string> {
    const { choice } = this;
    const [model] = choice?.kind === 'editor' ? await editorModels({ vendor: choice.vendor, id: choice.id }) : [];
    if (!model) {
      throw vscode.LanguageModelError.NotFound('The editor no longer offers this model. Run "Set up judge" again.');
    }
    // A provider may drop what does not fit without a word, and the judge would then grade what it never read.
    const tokens = await model.countTokens(messages.map(({ content }) => content).join('\n'), token);
    if (tokens > model.maxInputTokens) {
      const sizes = `${formatCount(tokens)} tokens, and ${model.name} reads ${formatCount(model.maxInputTokens)}`;
      throw new Error(`The request has ${sizes}. Choose a larger model with "Set up judge".`);
    }
    const response = await model.sendRequest(messages.map(toEditorMessage), { justification: JUSTIFICATION }, token);
    let text = '';
    for await (const part of response.text) text += part;
    return text;
  }
}
