import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TargetSettings } from '../../suite/schema/target';
import type { Environment } from '../../system/environment';
import { FLUSH_SPANS, processOf } from '../../system/workers/protocol';
import { traceOfSpans, type Span } from '../../trace/read/spans';
import { messageOf } from '../../util/errors';
import { formatDuration, plural } from '../../util/format';
import { trajectoryOf, unknownTrajectory, withGap, type Trajectory } from '../trajectory';
import { bypassingProxies, type Capture, type Recording } from './capture';
import { Inbox, openReceiver, type Receiver } from './receiver';

const DEFAULT_PORT = 4318;
const DEFAULT_WAIT_MS = { http: 10_000, spawned: 1000 };
const POLL_MS = 25;
/** OTLP has no word for "that was all". A trace counts as whole once it has no gap and this long has passed quietly. */
const QUIET_MS = 200;
/** How far apart two clocks on one machine, or a span's end and the reply that follows it, may seem. */
const SLACK_MS = 100;

/** Every variable is set, since an inherited endpoint for traces alone, or a sampler, would win over a general one. */
function exporterVariables(endpoint: string, env: Environment): Environment {
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? env.OTEL_EXPORTER_OTLP_PROTOCOL;
  return {
    OTEL_SDK_DISABLED: 'false',
    OTEL_TRACES_EXPORTER: 'otlp',
    OTEL_TRACES_SAMPLER: 'always_on',
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${endpoint}/v1/traces`,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol === 'http/json' ? protocol : 'http/protobuf',
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: undefined,
    OTEL_BSP_SCHEDULE_DELAY: '50',
    OTEL_BSP_MAX_QUEUE_SIZE: '65536',
    // At the default of 128, a long history pushes out the model's reply and its token counts.
    OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT: '100000',
    OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT: undefined,
    OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT: undefined,
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT:
      env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? 'true',
    [FLUSH_SPANS]: '1',
    ...bypassingProxies(env),
  };
}

function read(spans: Span[], { loss }: Inbox, outsideParent?: string): Trajectory {
  try {
    const trajectory = trajectoryOf(traceOfSpans(spans, { outsideParent }));
    return loss === undefined ? trajectory : withGap(trajectory, loss);
  } catch (error) {
    return unknownTrajectory(`The spans could not be read. ${messageOf(error)}`);
  }
}

interface Reading {
  trajectory: Trajectory;
  /** There is no reason to wait for more. */
  whole: boolean;
}

/** Reads the inbox each time that it has fallen quiet, until the trace is whole or the time is up. */
async function collect(inbox: Inbox, waitMs: number, signal: AbortSignal, readNow: () => Reading): Promise<Trajectory> {
  const start = performance.now();
  let readAt: number | undefined;
  for (;;) {
    await sleep(POLL_MS, undefined, { signal });
    const now = performance.now();
    if (inbox.receiving > 0 && now - start < waitMs + DEFAULT_WAIT_MS.http) continue;
    if (now - start >= waitMs) return readNow().trajectory;
    if (now - Math.max(start, inbox.lastArrival) < QUIET_MS || readAt === inbox.lastArrival) continue;
    readAt = inbox.lastArrival;
    const { trajectory, whole } = readNow();
    if (whole) return trajectory;
  }
}

const FLUSH_ADVICE = 'A program that exits must first await forceFlush() or shutdown() on its tracer provider.';

/** A process that we start exports to an address of its own. */
function recordProcess({ inboxes }: Receiver, address: string, waitMs: number): Recording {
  const inbox = new Inbox();
  const began = Date.now();
  inboxes.set(processOf(address), inbox);
  function readNow(answered: boolean): Reading {
    // A reused worker can still send spans from its loading, or from the case before.
    const spans = [...inbox.spans.values()].filter(({ start = began }) => start >= began - SLACK_MS);
    if (spans.length === 0) {
      const advice = `No span arrived. The agent needs an OpenTelemetry SDK with an OTLP/HTTP exporter that takes its URL from OTEL_EXPORTER_OTLP_ENDPOINT. ${FLUSH_ADVICE}`;
      return { trajectory: unknownTrajectory(inbox.loss ?? advice), whole: false };
    }
    const trajectory = read(spans, inbox);
    const whole = trajectory.coverage === 'complete';
    if (!answered) return { trajectory: withGap(trajectory, 'The agent did not finish.'), whole };
    return {
      trajectory:
        trajectory.coverage === 'partial'
          ? withGap(trajectory, `${trajectory.coverage_note} ${FLUSH_ADVICE}`)
          : trajectory,
      whole,
    };
  }
  return {
    get misaddressed() {
      return [...inbox.addresses].some((used) => used !== address);
    },
    finish: ({ answered, signal }) =>
      collect(inbox, answered ? waitMs : 0, signal, () => readNow(answered)).finally(() =>
        inboxes.delete(processOf(address)),
      ),
  };
}

/** Whether a span stands for all the work on a request, so that nothing of it can come in a later batch. */
function spansTheRequest(span: Span, spans: Span[], repliedAt: number): boolean {
  if ('http.request.method' in span.attributes || 'http.method' in span.attributes) return true;
  return (span.end ?? 0) >= repliedAt - SLACK_MS && spans.some(({ parentId }) => parentId === span.id);
}

/** A server that is already running is given a new trace id with each request, and its spans are found by that. */
function recordRequest(receiver: Receiver, waitMs: number): Recording {
  const [traceId, spanId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
  const inbox = new Inbox();
  const straysBefore = receiver.strays;
  receiver.inboxes.set(traceId, inbox);

  function whyNothing(): string {
    const strays = receiver.strays - straysBefore;
    return strays > 0
      ? `${plural(strays, 'span')} arrived, but none with this case's trace id. The agent must continue the trace in the traceparent header: turn on its HTTP server instrumentation.`
      : `No span arrived within ${formatDuration(waitMs)} of the answer. Start the agent with OTEL_EXPORTER_OTLP_ENDPOINT=${receiver.origin} and an OTLP/HTTP exporter.`;
  }
  function readNow(answered: boolean, repliedAt: number): Reading {
    const spans = [...inbox.spans.values()];
    if (spans.length === 0) return { trajectory: unknownTrajectory(inbox.loss ?? whyNothing()), whole: false };
    const trajectory = read(spans, inbox, spanId);
    const roots = spans.filter(({ parentId }) => parentId === spanId);
    if (!answered) return { trajectory: withGap(trajectory, 'The agent did not finish.'), whole: false };
    if (roots.length === 0) {
      const note = `The span of the request itself had not arrived ${formatDuration(waitMs)} after the answer. Raise otlp_wait_ms.`;
      return { trajectory: withGap(trajectory, note), whole: false };
    }
    const whole = trajectory.coverage === 'complete' && roots.some((root) => spansTheRequest(root, spans, repliedAt));
    return { trajectory, whole };
  }
  return {
    headers: { traceparent: `00-${traceId}-${spanId}-01` },
    finish({ answered, signal }) {
      const repliedAt = Date.now();
      const collected = collect(inbox, answered ? waitMs : 0, signal, () => readNow(answered, repliedAt));
      return collected.finally(() => receiver.inboxes.delete(traceId));
    },
  };
}

export async function openOtlp(settings: TargetSettings, env: Environment): Promise<Capture> {
  const {
    http,
    otlp_port = DEFAULT_PORT,
    otlp_wait_ms: waitMs = DEFAULT_WAIT_MS[http ? 'http' : 'spawned'],
  } = settings;
  const { receiver, release } = await openReceiver(http ? otlp_port : 0);
  return {
    envFor: (address) => exporterVariables(`${receiver.origin}/${address}`, env),
    record: (address) => (http ? recordRequest(receiver, waitMs) : recordProcess(receiver, address, waitMs)),
    close: release,
  };
}
