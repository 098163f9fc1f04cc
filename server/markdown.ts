import { MarkupKind, type MarkupContent } from 'vscode-languageserver';
import { oneLine } from '../core/util/format';

/** A user's or an agent's words, which must show as they are: never as a link, an image or an icon. */
export function asPlain(text: string, length = 600): string {
  return oneLine(text, length).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function yamlBlock(text: string): string {
  return `\`\`\`yaml\n${text}\n\`\`\``;
}

export function markdown(...paragraphs: (string | false | undefined)[]): MarkupContent {
  return { kind: MarkupKind.Markdown, value: paragraphs.filter(Boolean).join('\n\n') };
}
