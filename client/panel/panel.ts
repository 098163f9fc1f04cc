import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import * as z from 'zod';
import { messageOf } from '../../core/util/errors';
import { oneLine } from '../../core/util/format';
import { documentHead } from '../../webview/protocol/document';
import { pageMessageSchema, type HostMessage, type PageMessage } from '../../webview/protocol/messages';
import { answerQuery } from '../../webview/protocol/queries';
import { routeSchema, type Route, type TraceRef } from '../../webview/protocol/routes';
import { reportFault } from '../faults';
import { carryOut } from './intents';
import type { PanelServices } from './services';
import { StoreSource } from './store-source';

const VIEW_TYPE = 'casetrace.panel';
/** A run under way stores results faster than a page needs redrawing. */
const REFRESH_MS = 400;

/** Kept by the host, not the page, so that the page never names a folder. */
const placeSchema = z.object({ root: z.string(), route: routeSchema });

export function registerPanel(context: vscode.ExtensionContext, services: PanelServices): Panel {
  const panel = new Panel(context, services);
  context.subscriptions.push(vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, panel));
  return panel;
}

/** The window's one panel. */
export class Panel implements vscode.WebviewPanelSerializer {
  private view?: vscode.WebviewPanel;
  private place?: { source: StoreSource; route: Route };
  private refreshTimer?: NodeJS.Timeout;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly services: PanelServices,
  ) {}

  /** Opens a page beside the editor, which keeps the focus unless `focus` is set. */
  show(root: string, route: Route, { focus = false } = {}): void {
    this.moveTo(root, route);
    if (this.view) {
      this.view.reveal(undefined, !focus);
      this.sendRoute();
      this.send({ type: 'changed' });
    } else {
      const viewColumn = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      const where = { viewColumn, preserveFocus: !focus };
      this.attach(vscode.window.createWebviewPanel(VIEW_TYPE, 'Casetrace', where, { enableFindWidget: true }));
    }
    this.place?.source.refresh();
    if (route.page === 'result') setImmediate(() => this.readAhead(route));
  }

  /** Reads a trace while the page is still loading. A failure is dropped here, and met again when the page asks. */
  private readAhead(ref: TraceRef): void {
    if (this.place) answerQuery(this.place.source, { type: 'query', id: 0, name: 'digest', params: ref });
  }

  /** Call it when a project's runs were added, extended or deleted, as often as that happens. */
  refresh(root: string): void {
    if (!this.view || this.place?.source.root !== root) return;
    this.refreshTimer ??= setTimeout(() => {
      this.refreshTimer = undefined;
      this.place?.source.refresh();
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

  private moveTo(root: string, route: Route): void {
    this.place = { source: this.place?.source.root === root ? this.place.source : new StoreSource(root), route };
    void this.context.workspaceState.update(VIEW_TYPE, { root, route });
  }

  private attach(view: vscode.WebviewPanel): void {
    const { webview } = view;
    const dist = vscode.Uri.joinPath(this.context.extensionUri, 'dist');
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    const nonce = randomUUID();
    this.view = view;
    view.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'icon.png');
    view.onDidDispose(() => (this.view = this.place = undefined));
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
    const { source } = this.place;
    switch (message.type) {
      case 'ready':
        return this.sendRoute();
      case 'navigated':
        return this.moveTo(source.root, message.route);
      case 'titled':
        view.title = oneLine(message.title, 40);
        return;
      case 'query':
        return this.send(answerQuery(source, message));
      case 'intent':
        try {
          await carryOut(message.intent, { source, services: this.services, column: view.viewColumn });
          this.send({ type: 'changed' });
          this.send({ type: 'answer', id: message.id });
        } catch (error) {
          this.send({ type: 'failure', id: message.id, message: messageOf(error) });
          reportFault(error);
        }
    }
  }

  private sendRoute(): void {
    if (this.place) this.send({ type: 'show', project: this.place.source.root, route: this.place.route });
  }

  private send(message: HostMessage): void {
    void this.view?.webview.postMessage(message);
  }
}
