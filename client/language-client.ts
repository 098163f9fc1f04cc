import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { bundlePath } from '../core/system/files';
import type { InitializationOptions } from '../server/protocol';
import { askAgainIfOvertaken } from './completion';
import { log } from './log';

export const LANGUAGE = 'casetrace';

export function createLanguageClient(): LanguageClient {
  return new LanguageClient(
    LANGUAGE,
    'Casetrace',
    { module: bundlePath('server.mjs'), transport: TransportKind.ipc },
    {
      documentSelector: [
        { language: LANGUAGE, scheme: 'file' },
        { language: LANGUAGE, scheme: 'untitled' },
      ],
      initializationOptions: { casetraceClient: true } satisfies InitializationOptions,
      middleware: { provideCompletionItem: askAgainIfOvertaken },
      outputChannel: log,
    },
  );
}
