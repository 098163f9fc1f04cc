import type { Host } from './host';

declare const acquireVsCodeApi:
  (() => { postMessage(message: unknown): void; getState(): unknown; setState(state: unknown): void }) | undefined;

/** Undefined outside the editor. */
export function editorHost(): Host | undefined {
  if (typeof acquireVsCodeApi === 'undefined') return undefined;
  const editor = acquireVsCodeApi();
  return {
    takesIntents: true,
    send: (message) => editor.postMessage(message),
    listen: (receive) => addEventListener('message', (event) => receive(event.data)),
    remember: (state) => editor.setState(state),
    recall: () => editor.getState(),
  };
}
