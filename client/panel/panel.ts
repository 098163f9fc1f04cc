import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import * as z from 'zod';
import { messageOf } from '../../core/util/errors';
import { oneLine } from '../../core/util/format';
import { canonicalJson } from '../../core/util/json';
import { documentHead } from '../../webview/protocol/document';
import { pageMessageSchema, type HostMessage, type PageMessage } from '../../webview/protocol/messages';
import { refOf, routeSchema, type Route, type TraceRef } from '../../webview/protocol/routes';
import { guarded, reportFault } from '../faults';
import { carryOut } from './intents';
import type { PanelServices } from './services';
import { StoreThread, type PanelStore } from './store-thread';

const VIEW_TYPE = 'casetrace.panel';
/** A run under way stores results faster than a page needs redrawing. */
const REFRESH_MS = 400;

/** Kept by the host, not the page, so that the page never names a folder. */
const placeSchema = z.object({ root: z.string(), route: routeSchema });

export function registerPanel(context: vscode.ExtensionContext, services: PanelServices): Panel {
  const panel = new Panel(context, services);
  context.subscriptions.push(panel, vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, panel));
  return panel;
}

/** The window's one panel. */
export class Panel implements vscode.WebviewPanelSerializer, vscode.Disposable {
  /** Shared with the Runs view, so that a run which both show is read once. */
  readonly thread = new StoreThread();
  private view?: vscode.WebviewPanel;
  private place?: { store: PanelStore; route: Route };
  /** Each load of the page counts its requests anew, so it must get no answer that an earlier one asked for. */
  private loads = 0;
  private ahead?: { question: string; answer: Promise<HostMessage | undefined> };
  private refreshTimer?: NodeJS.Timeout;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly services: PanelServices,
  ) {}

  /** Opens a page beside the editor, which keeps the focus unless `focus` is set. */
  show(root: string, route: Route, { focus = false } = {}): void {
    const store = this.moveTo(root, route);
    void guarded(() => store.call('refresh'));
    if (this.view) {
      this.view.reveal(undefined, !focus);
      this.sendRoute();
      this.send({ type: 'changed' });
    } else {
      const viewColumn = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      const where = { viewColumn, preserveFocus: !focus };
      this.attach(vscode.window.createWebviewPanel(VIEW_TYPE, 'Casetrace', where, { enableFindWidget: true }));
    }
    if (route.page === 'result') this.readAhead(store, refOf(route.run, route));
  }

  /** Call it when a project's runs were added, extended or deleted, as often as that happens. */
  refresh(root: string): void {
    if (!this.view || this.place?.store.root !== root) return;
    this.refreshTimer ??= setTimeout(() => {
      this.refreshTimer = this.ahead = undefined;
      void guarded(() => this.place?.store.call('refresh'));
      this.send({ type: 'changed' });
    }, REFRESH_MS);
  }

  deserializeWebviewPanel(view: vscode.WebviewPanel): Promise<void> {
    const saved = placeSchema.safeParse(this.context.workspaceState.get(VIEW_TYPE)).data;
    // A restored tab wakes only when it is first shown, by when another may have been opened.
    if (saved && !this.view) {
      this.moveTo(saved.root, saved.route);
      this.attach(view);
    } else view.dispose();
    return Promise.resolve();
  }

  dispose(): void {
    this.thread.dispose();
  }

  /**
   * A trace is read while the page is still loading, and its heading first, so that the page need not wait to show that.
   * A failure is dropped here, and met again when the page asks.
   */
  private readAhead(store: PanelStore, ref: TraceRef): void {
    const ask = (name: string) =>
      store.call('query', { type: 'query', id: 0, name, params: ref }).catch(() => undefined);
    this.ahead = { question: canonicalJson(['heading', ref]), answer: ask('heading') };
    void ask('digest');
  }

  private async query(store: PanelStore, message: Extract<PageMessage, { type: 'query' }>): Promise<HostMessage> {
    const { ahead } = this;
    if (ahead?.question === canonicalJson([message.name, message.params])) {
      this.ahead = undefined;
      const answer = await ahead.answer;
      if (answer?.type === 'answer') return { ...answer, id: message.id };
    }
    return store.call('query', message);
  }

  private moveTo(root: string, route: Route): PanelStore {
    this.ahead = undefined;
    this.place = { store: this.thread.storeAt(root), route };
    void this.context.workspaceState.update(VIEW_TYPE, { root, route });
    return this.place.store;
  }

  private attach(view: vscode.WebviewPanel): void {
    const { webview } = view;
    const dist = vscode.Uri.joinPath(this.context.extensionUri, 'dist');
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    const nonce = randomUUID();
    this.view = view;
    view.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'icon.png');
    view.onDidDispose(() => {
      this.view = this.place = undefined;
      this.thread.forget();
    });
    webview.onDidReceiveMessage((data) => {
      const message = pageMessageSchema.safeParse(data).data;
      if (message) void this.receive(message, view);
    });
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = `${documentHead(nonce, 'Casetrace')}<link rel="stylesheet" nonce="${nonce}" href="${asset('panel.css')}">
</head>
<body><script nonce="${nonce}" src="${asset('panel.js')}"></script></body>
</html>`;
  }

  private async receive(message: PageMessage, view: vscode.WebviewPanel): Promise<void> {
    if (!this.place) return;
    const { store } = this.place;
    switch (message.type) {
      case 'ready':
        this.loads++;
        return this.sendRoute();
      case 'navigated':
        return void this.moveTo(store.root, message.route);
      case 'titled':
        view.title = oneLine(message.title, 40);
        return;
      case 'query':
        return this.answer(message.id, () => this.query(store, message));
      case 'intent':
        return this.answer(message.id, async () => {
          await carryOut(message.intent, { store, services: this.services, column: view.viewColumn });
          this.send({ type: 'changed' });
          return { type: 'answer', id: message.id };
        });
    }
  }

  private async answer(id: number, work: () => Promise<HostMessage>): Promise<void> {
    const { loads } = this;
    const answer = await work().catch((error: unknown): HostMessage => {
      reportFault(error);
      return { type: 'failure', id, message: messageOf(error) };
    });
    if (loads === this.loads) this.send(answer);
  }

  private sendRoute(): void {
    if (this.place) this.send({ type: 'show', project: this.place.store.root, route: this.place.route });
  }

  private send(message: HostMessage): void {
    void this.view?.webview.postMessage(message);
  }
}
