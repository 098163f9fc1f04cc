import {
  CodeLensRefreshRequest,
  InlayHintRefreshRequest,
  type ClientCapabilities,
  type Connection,
} from 'vscode-languageserver';
import { messageOf } from '../core/util/errors';
import { diagnosticsOf } from './diagnostics';
import { lineVerdicts } from './live/verdicts';
import { verdictsNotification } from './protocol';
import type { SourceFile } from './source-file';
import type { Workspace } from './workspace';

const POLL_MS = 300;
/** The share of its time that the server may spend on following a run as it grows. */
const POLL_SHARE = 0.1;

/** Tells the editor what changed without being asked: diagnostics, live verdicts, and when to ask again. */
export class Publisher {
  capabilities: ClientCapabilities = {};
  drawsVerdicts = false;
  private wantsRefresh = false;
  private readonly sent = new WeakMap<SourceFile, { diagnostics?: string; verdicts?: string; around?: unknown }>();

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
  ) {}

  /** After a file was opened or edited. Defaults reach into every suite under them. */
  changed(file: SourceFile): void {
    this.publish(file);
    if (file.document.kind === 'config') this.catchUp();
  }

  closed(uri: string): void {
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.catchUp();
  }

  /** Editors watch files in different ways and not outside their folders, so the few that matter are polled. */
  watch(): void {
    const started = performance.now();
    if (this.workspace.openFiles.length > 0) this.catchUp();
    setTimeout(() => this.watch(), Math.max(POLL_MS, (performance.now() - started) / POLL_SHARE)).unref();
  }

  /** Takes in what changed on disk or in another document. */
  catchUp(): void {
    this.guarded(() => {
      this.workspace.refresh();
      const outdated = this.workspace.openFiles.filter((file) => this.sent.get(file)?.around !== file.around);
      for (const file of this.workspace.openFiles) this.publish(file);
      if (outdated.length > 0 || this.wantsRefresh) this.askToRefresh();
    });
  }

  /** At the next poll, so that a long scroll asks only now and then. */
  askToRefreshSoon(): void {
    this.wantsRefresh = true;
  }

  private askToRefresh(): void {
    this.wantsRefresh = false;
    const { codeLens, inlayHint } = this.capabilities.workspace ?? {};
    const ignore = () => undefined;
    if (codeLens?.refreshSupport) this.connection.sendRequest(CodeLensRefreshRequest.type).catch(ignore);
    if (inlayHint?.refreshSupport && !this.drawsVerdicts)
      this.connection.sendRequest(InlayHintRefreshRequest.type).catch(ignore);
  }

  /** Sends only what differs from the last time, and everything for a new version. */
  publish(file: SourceFile): void {
    const { uri, version = 0 } = file;
    const sent = this.sent.get(file) ?? {};
    this.sent.set(file, sent);
    const isNew = (part: 'diagnostics' | 'verdicts', content: unknown) => {
      const before = sent[part];
      sent[part] = JSON.stringify([version, content]);
      return sent[part] !== before;
    };
    const diagnostics = diagnosticsOf(file);
    if (isNew('diagnostics', diagnostics)) void this.connection.sendDiagnostics({ uri, version, diagnostics });
    this.guarded(() => {
      sent.around = file.around;
      if (!this.drawsVerdicts || file.document.kind !== 'suite') return;
      const lines = lineVerdicts(file, file.nearPieces);
      if (isNew('verdicts', lines))
        void this.connection.sendNotification(verdictsNotification, { uri, version, lines });
    });
  }

  private guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.connection.console.error(messageOf(error));
    }
  }
}
