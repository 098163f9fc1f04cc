import { StoreSource } from '../../client/panel/store-source';
import { recordReview } from '../../core/review/record';
import { pageMessageSchema } from '../../webview/protocol/messages';
import { answerQuery } from '../../webview/protocol/queries';
import { openPanel } from './open-panel';

/**
 * Opens the built panel on a project's store, with this process in the editor's place, so that reviews can be saved.
 * `answers` holds all that the page was told.
 */
export async function openLivePanel(root, route, options) {
  const source = new StoreSource(root);
  const answers = [];
  const page = await openPanel(root, { route, ...options });
  await page.exposeFunction('toHost', (data) => {
    const message = pageMessageSchema.parse(data);
    if (message.type === 'ready') return [{ type: 'show', project: root, route }];
    if (message.type === 'query') {
      answers.push({ name: message.name, ...answerQuery(source, message) });
      return [JSON.parse(JSON.stringify(answers.at(-1)))];
    }
    if (message.type !== 'intent') return [];
    recordReview(source.reviewStore, source.reviewable(message.intent.ref), message.intent, { env: {} });
    return [{ type: 'changed' }, { type: 'answer', id: message.id }];
  });
  await page.addInitScript(() => {
    const postMessage = async (message) =>
      (await window.toHost(message)).forEach((reply) => window.postMessage(reply, '*'));
    window.acquireVsCodeApi = () => ({ postMessage, getState() {}, setState() {} });
  });
  await page.reload();
  return { page, answers };
}
