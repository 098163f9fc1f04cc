import { NotificationType, RequestType, type Range, type TextEdit } from 'vscode-languageserver-protocol';
import type { PassRule } from '../core/trace/status';
import type { TargetSettings } from '../core/suite/schema/target';
import type { MatrixEntry } from '../core/suite/suite';
import type { Status } from '../core/trace/verdict';
import type { Json } from '../core/util/json';

/** Commands that the server's lenses name and the editor carries out. */
export const LENS_COMMANDS = {
  runSuite: 'casetrace.runSuite',
  runCase: 'casetrace.runCase',
  regrade: 'casetrace.regrade',
  openResult: 'casetrace.openResult',
  openOrigin: 'casetrace.openOrigin',
} as const;

/** The one argument of each of those commands. */
export interface LensArgument {
  uri: string;
  case?: string;
  /** For `openResult`: the stored result that the lens describes. */
  run?: string;
  config?: string | null;
  /** For `openOrigin`: the case's `from_trace`. */
  origin?: string;
}

export interface InitializationOptions {
  /** The client carries out the lens commands and draws live verdicts. Other editors get inlay hints. */
  casetraceClient?: boolean;
}

export interface SuiteOutline {
  name: string;
  /** With the fingerprints, these tell whether a stored result is of what is written now. */
  target?: TargetSettings;
  matrix: MatrixEntry[];
  judge_fingerprint?: string;
  pass_if: PassRule;
  /** A duplicate id is left out. */
  cases: {
    id: string;
    range: Range;
    question: string;
    traits: string[];
    tags: string[];
    inputs_fingerprint?: string;
    grading_fingerprint: string;
  }[];
}

/** A suite's cases, from the open document or else from disk, even while it has errors. */
export const outlineRequest = new RequestType<{ uri: string }, SuiteOutline | null, void>('casetrace/outline');

/** The edit that adds a check to a case. Null where the case is gone. */
export const addCheckRequest = new RequestType<
  { uri: string; case: string; key: string; options: Json },
  TextEdit[] | null,
  void
>('casetrace/addCheck');

export interface LineVerdict {
  /** From 0. */
  line: number;
  status: Status | 'stale';
  /** A few words for the end of the line. */
  text: string;
}

/** The verdicts to draw in one version of a document. They replace all earlier ones. */
export const verdictsNotification = new NotificationType<{ uri: string; version: number; lines: LineVerdict[] }>(
  'casetrace/verdicts',
);

/** The lines on screen, from 0, so that the server grades and sends only the cases near them. */
export const viewportNotification = new NotificationType<{ uri: string; ranges: { start: number; end: number }[] }>(
  'casetrace/viewport',
);
