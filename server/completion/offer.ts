import type { CompletionItemKind, MarkupContent } from 'vscode-languageserver';

export interface Offer {
  label: string;
  kind: CompletionItemKind;
  /** In LSP snippet syntax. Further lines are indented from where the first starts. */
  snippet: string;
  /** What to insert where only the name is wanted: inside quotes, or before a colon. */
  name?: string;
  detail?: string;
  documentation?: MarkupContent;
}

export const escapeSnippet = (text: string) => text.replace(/[$}\\]/g, '\\$&');
