import { dirname } from 'node:path';
import type { Location, Range, TextEdit } from 'vscode-languageserver';
import { Context, layersOf } from '../core/suite/context';
import type { Surroundings } from '../core/suite/diagnose';
import type { Piece, SuiteDocument } from '../core/suite/document';
import { shift, type Edit, type Span } from '../core/suite/problems';
import type { SeenTools } from '../core/store/seen-tools';
import { projectPath } from '../core/system/files';
import type { Project } from './project';

/** Lines beyond the screen that are graded too, so that scrolling shows no gap. */
const MARGIN = 60;

/** A suite or a casetrace.yaml, open in the editor or read from disk. */
export class SourceFile {
  /** Absent while it is not open. */
  version?: number;
  /** The casetrace.yaml that it takes its defaults from. */
  config?: SourceFile;
  viewport = [{ start: 0, end: 200 }];
  lastEditedLine = 0;
  private cached?: { inputs: unknown[]; around: Surroundings };

  constructor(
    readonly uri: string,
    readonly path: string,
    readonly document: SuiteDocument,
    public project: Project,
  ) {}

  /** Its identity in stored results. */
  get name(): string {
    return projectPath(this.project.root, this.path);
  }

  get seenTools(): SeenTools {
    return this.project.seenTools(this.document.kind === 'suite' ? this.name : undefined);
  }

  /** The same object for as long as nothing in it changes, so that it can key what is derived from it. */
  get around(): Surroundings {
    const { seenTools } = this;
    const [head, tail] = this.document.settingsPieces;
    const inputs = [seenTools, this.config?.document.pieces[0], head, tail];
    if (this.cached?.inputs.every((each, index) => each === inputs[index])) return this.cached.around;
    const layers = [this.config, this].flatMap((file) => (file ? layersOf(file.name, file.document) : []));
    const around = { context: new Context(layers), folder: dirname(this.path), seenTools, advice: true };
    this.cached = { inputs, around };
    return around;
  }

  get context(): Context {
    return this.around.context;
  }

  /** The pieces on screen or near it, and the one last typed in. */
  get nearPieces(): Piece[] {
    return this.piecesWithin(MARGIN);
  }

  piecesWithin(margin: number): Piece[] {
    const ranges = [...this.viewport, { start: this.lastEditedLine, end: this.lastEditedLine }];
    const pieces = ranges.flatMap(({ start, end }) => this.document.piecesBetween(start - margin, end + margin));
    return [...new Set(pieces)];
  }

  /** With a piece, the span counts from the piece's start. */
  rangeOf(span: Span, piece?: Piece): Range {
    return this.document.rangeOf(piece ? shift(span, piece.offset) : span);
  }

  locationOf(span: Span, piece?: Piece): Location {
    return { uri: this.uri, range: this.rangeOf(span, piece) };
  }

  textEdit(edit: Edit): TextEdit {
    return { range: this.rangeOf(edit), newText: edit.text };
  }
}
