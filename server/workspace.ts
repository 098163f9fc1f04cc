import { basename, dirname, join } from 'node:path';
import type { TextDocumentContentChangeEvent } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { SuiteDocument } from '../core/suite/document';
import { findConfigFile, findSuiteFiles, isConfigFile } from '../core/suite/find';
import { readSuiteText, UnreadableFile } from '../core/suite/load';
import { findProjectRoot, findUp, isInside, ROOT_MARKERS } from '../core/system/files';
import { stampOf } from '../core/system/stamp';
import { UserError } from '../core/util/errors';
import { Project } from './project';
import { SourceFile } from './source-file';

/** With more changes than this at once, as from a rename, one new split is quicker than as many edits. */
const FEW_CHANGES = 8;

/** Every file that the server knows. An open document's text wins over what is on disk. */
export class Workspace {
  folders: string[] = [];
  private readonly opened = new Map<string, SourceFile>();
  private readonly closed = new Map<string, { stamp: string; file: SourceFile }>();
  private readonly projects = new Map<string, Project>();

  get openFiles(): SourceFile[] {
    return [...this.opened.values()];
  }

  /** Where to look for other suites: the editor's folders, and the repository of an open file outside them. */
  get searched(): string[] {
    const strays = this.openFiles.filter(({ path }) => !this.folders.some((folder) => isInside(folder, path)));
    // With no repository, the file's folder may be a whole home folder, so only the file itself is looked at.
    const around = ({ path }: SourceFile) => findUp(dirname(path), ...ROOT_MARKERS) ?? path;
    return [...new Set([...this.folders, ...strays.map(around)])];
  }

  open(uri: string, text: string, version: number): SourceFile {
    const file = this.create(uri, text);
    file.version = version;
    this.opened.set(this.keyOf(uri), file);
    this.closed.delete(this.keyOf(uri));
    this.link(file);
    return file;
  }

  change(uri: string, changes: TextDocumentContentChangeEvent[], version: number): SourceFile | undefined {
    const file = this.opened.get(this.keyOf(uri));
    if (!file) return undefined;
    const { document } = file;
    file.version = version;
    if (changes.length > FEW_CHANGES) {
      document.setText(TextDocument.update(TextDocument.create(uri, '', 0, document.text), changes, 0).getText());
      return file;
    }
    for (const change of changes) {
      if ('range' in change) {
        const [start, end] = [document.offsetAt(change.range.start), document.offsetAt(change.range.end)];
        document.edit({ start: Math.min(start, end), end: Math.max(start, end), text: change.text });
        file.lastEditedLine = change.range.start.line;
      } else document.setText(change.text);
    }
    return file;
  }

  close(uri: string): void {
    this.opened.delete(this.keyOf(uri));
  }

  /** The open document, or else the file on disk. */
  get(uri: string): SourceFile | undefined {
    const key = this.keyOf(uri);
    const open = this.opened.get(key);
    if (open) return open;
    const stamp = stampOf(key);
    let known = this.closed.get(key);
    if (known?.stamp !== stamp) {
      this.closed.delete(key);
      if (stamp === '') return undefined;
      known = { stamp, file: this.read(uri, key) };
      this.closed.set(key, known);
    }
    this.link(known.file);
    return known.file;
  }

  /** The suites under these folders, open or not. */
  async suitesUnder(folders: string[]): Promise<SourceFile[]> {
    const paths = await Promise.all(folders.map((folder) => findSuiteFiles([], folder).catch(skipMissingFolder)));
    const onDisk = paths.flat().flatMap((path) => this.get(URI.file(path).toString()) ?? []);
    const open = this.openFiles.filter(({ path }) => folders.some((folder) => isInside(folder, path)));
    return [...new Set([...onDisk, ...open])].filter(({ document }) => document.kind === 'suite');
  }

  /** Takes in what changed on disk. */
  refresh(): void {
    for (const file of this.opened.values()) this.link(file);
    for (const project of this.projects.values()) project.refresh();
  }

  private link(file: SourceFile): void {
    file.project = this.projectOf(file.path);
    const config = file.document.kind === 'suite' ? findConfigFile(file.path) : undefined;
    file.config = config === undefined ? undefined : this.get(URI.file(config).toString());
  }

  private read(uri: string, path: string): SourceFile {
    try {
      return this.create(uri, readSuiteText(path));
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      const file = this.create(uri, '');
      file.document.refuse('', error.code, error.message);
      return file;
    }
  }

  private create(uri: string, text: string): SourceFile {
    const { scheme, fsPath } = URI.parse(uri);
    const path = scheme === 'untitled' ? join(this.folders[0] ?? process.cwd(), basename(fsPath)) : fsPath;
    const document = new SuiteDocument(text, isConfigFile(path) ? 'config' : 'suite', { advice: true });
    return new SourceFile(uri, path, document, this.projectOf(path));
  }

  /** Editors spell one file's URI in different ways. */
  private keyOf(uri: string): string {
    const { scheme, fsPath } = URI.parse(uri);
    return scheme === 'file' ? fsPath : uri;
  }

  private projectOf(path: string): Project {
    const [innermost] = this.folders.filter((folder) => isInside(folder, path)).sort((a, b) => b.length - a.length);
    const root = findProjectRoot(innermost ?? dirname(path));
    const project = this.projects.get(root) ?? new Project(root);
    this.projects.set(root, project);
    return project;
  }
}

function skipMissingFolder(error: unknown): string[] {
  if (error instanceof UserError) return [];
  throw error;
}
