import { plannedSchema, statsSchema, suiteRecordSchema, type Planned, type SuiteRecord } from '../../store/records';
import type { RunWriter } from '../../store/writer';
import { questionOf } from '../../trace/queries';
import type { Imported } from '../../trace/read/formats/format';
import { OWN } from '../../trace/read/own-attributes';
import { decoded } from '../../trace/read/values';
import { keyOf, type ResultKey } from '../../trace/result-key';
import { foldStatuses, tally, type PassRule, type Summary } from '../../trace/status';
import type { Trace } from '../../trace/trace';
import type { Status } from '../../trace/verdict';
import { previewQuestion, recordAttempt } from '../record';
import type { Redactor } from '../redactor';

/** A trace as it was stored. */
export interface StoredTrace {
  id: string;
  format: string;
  key: ResultKey;
  attempt: number;
  trace: Trace;
}

interface Tally {
  attempts: number[];
  highest: number;
  statuses: Status[];
  pass_if: PassRule;
  repeats?: number;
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
  private readonly results = new Map<string, Tally>();
  private readonly unnamed = new Map<string, number>();

  constructor(
    private readonly writer: RunWriter,
    private readonly redactor: Redactor,
  ) {}

  add(suite: string, imported: Imported): StoredTrace {
    const { format, metadata, verdicts = [] } = imported;
    const own = this.redactor.json(ownRecords(imported));
    const caseId = this.redactor.text(imported.case ?? imported.id ?? this.nextName(suite));
    const config = imported.config === undefined ? null : this.redactor.text(imported.config);
    const key = { suite: this.redactor.text(suite), case: caseId, config };
    this.addSuite(key.suite, own?.suite);
    const result = this.results.get(keyOf(key)) ?? this.plan(key, imported.trace, own?.planned);
    const attempt = freeAttempt(result, imported.attempt);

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
    result.attempts = appended(result.attempts, attempt);
    result.highest = Math.max(result.highest, attempt);
    result.statuses = appended(result.statuses, record.summary.status);
    this.count++;
    return { id, format, key, attempt, trace: record.body.trace };
  }

  summary(): Summary {
    const results = Array.from(this.results.values(), ({ statuses, pass_if, repeats }) => ({
      status: foldStatuses(statuses, pass_if, repeats),
    }));
    return tally(results);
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

  private plan(key: ResultKey, trace: Trace, own: Planned | undefined): Tally {
    const question = previewQuestion(questionOf(trace), this.redactor);
    const unplanned: Omit<Planned, keyof ResultKey> = {
      pass_if: 'majority',
      question,
      traits: [],
      distractors: [],
      tags: [],
    };
    const planned = Object.assign(unplanned, own, key);
    this.writer.plan([planned]);
    const result = { attempts: [], highest: 0, statuses: [], pass_if: planned.pass_if, repeats: planned.repeats };
    this.results.set(keyOf(key), result);
    return result;
  }
}

/** Most results have one attempt and all are kept to the end, while a first push reserves room for seventeen items. */
function appended<Item>(items: Item[], item: Item): Item[] {
  if (items.length === 0) return [item];
  items.push(item);
  return items;
}

/** The number that the file gives, unless it gives none or gave it to another attempt already. */
function freeAttempt({ attempts, highest }: Tally, wanted = 0): number {
  const isFree = Number.isInteger(wanted) && wanted > 0 && (wanted > highest || !attempts.includes(wanted));
  return isFree ? wanted : highest + 1;
}
