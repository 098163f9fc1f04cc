import { plannedSchema, statsSchema, suiteRecordSchema, type Planned, type SuiteRecord } from '../../store/records';
import type { RunWriter } from '../../store/writer';
import { questionOf } from '../../trace/queries';
import type { Imported } from '../../trace/read/formats/format';
import { OWN } from '../../trace/read/own-attributes';
import { decoded } from '../../trace/read/values';
import type { ResultKey } from '../../trace/result-key';
import { attemptStatus } from '../../trace/status';
import type { Trace } from '../../trace/trace';
import { previewQuestion, recordAttempt } from '../record';
import type { Redactor } from '../redactor';
import type { Tallies } from './tallies';

/** A trace as it was stored. */
export interface StoredTrace {
  id: string;
  format: string;
  key: ResultKey;
  attempt: number;
  trace: Trace;
}

/** The records that our own export carries beside the trace. */
function ownRecords({ own }: Imported) {
  if (!own) return undefined;
  return {
    planned: plannedSchema.safeParse(decoded(own[OWN.planned])).data,
    suite: suiteRecordSchema.safeParse(decoded(own[OWN.suiteRecord])).data,
    stats: statsSchema.safeParse(decoded(own[OWN.stats])).data,
  };
}

/** Stores imported traces as results. Traces with the same case and matrix entry are attempts at one result. */
export class ImportWriter {
  count = 0;
  private readonly suites = new Set<string>();
  private readonly unnamed = new Map<string, number>();

  constructor(
    private readonly writer: RunWriter,
    private readonly redactor: Redactor,
    private readonly tallies: Tallies,
  ) {}

  add(suite: string, imported: Imported): StoredTrace {
    const { format, metadata, verdicts = [] } = imported;
    const own = this.redactor.json(ownRecords(imported));
    const caseId = this.redactor.text(imported.case ?? imported.id ?? this.nextName(suite));
    const config = imported.config === undefined ? null : this.redactor.text(imported.config);
    const key = { suite: this.redactor.text(suite), case: caseId, config };
    this.addSuite(key.suite, own?.suite);
    const plan = () => this.plan(key, imported.trace, own?.planned);
    const attempt = this.tallies.add(key, imported.attempt, attemptStatus(verdicts), plan);

    const id = this.redactor.text(imported.id ?? (imported.attempt === undefined ? caseId : `${caseId}#${attempt}`));
    const { trace } = imported;
    if (!imported.own) trace.source = { format, id, metadata };
    const record = recordAttempt(
      { suite: key.suite, case: caseId, config, attempt },
      { trace, verdicts },
      this.redactor,
    );
    // The export's figures were worked out with the prices and tool schemas of its suite.
    if (own?.stats) record.summary.stats = own.stats;
    this.writer.append(record);
    this.count++;
    return { id, format, key, attempt, trace: record.body.trace };
  }

  private nextName(suite: string): string {
    const number = (this.unnamed.get(suite) ?? 0) + 1;
    this.unnamed.set(suite, number);
    return `trace-${number}`;
  }

  private addSuite(file: string, record: SuiteRecord | undefined): void {
    if (this.suites.has(file)) return;
    this.suites.add(file);
    const name = file.slice(file.lastIndexOf('/') + 1);
    this.writer.addSuite({ name, traits: {}, distractors: {}, failure_labels: {}, handoff_tools: [], ...record, file });
  }

  private plan(key: ResultKey, trace: Trace, own: Planned | undefined): Planned {
    const planned: Planned = {
      suite: key.suite,
      case: key.case,
      config: key.config,
      pass_if: 'majority',
      question: previewQuestion(questionOf(trace), this.redactor),
      traits: [],
      distractors: [],
      tags: [],
    };
    if (own) Object.assign(planned, own, key);
    this.writer.plan([planned]);
    return planned;
  }
}
