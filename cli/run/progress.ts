import type { RunEvent } from '../../core/run/events';
import type { Result } from '../../core/store/records';
import { labelOf } from '../../core/trace/result-key';
import { formatCount, formatDuration } from '../../core/util/format';
import { colors, inStatusColor, plain, printNote } from '../output';

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[2K';

export interface Progress {
  onEvent: (event: RunEvent) => void;
  stop: () => void;
}

/** One line that redraws itself, with counts and the time left. */
function progressBar(): Progress {
  const counts = { pass: 0, fail: 0, error: 0, ungraded: 0 };
  let [done, total, startedAt] = [0, 0, 0];
  let timer: NodeJS.Timeout | undefined;

  function draw(): void {
    const columns = process.stderr.columns || 80;
    const filled = Math.round((BAR_WIDTH * done) / Math.max(total, 1));
    const left = ((performance.now() - startedAt) / done) * (total - done);
    const tallies = (['pass', 'fail', 'error', 'ungraded'] as const).filter((status) => counts[status] > 0);
    const parts = [
      columns >= 80 ? '━'.repeat(filled) + colors.dim('─'.repeat(BAR_WIDTH - filled)) : '',
      `${formatCount(done)}/${formatCount(total)}`,
      ...tallies.map((status) => inStatusColor(status, `${formatCount(counts[status])} ${status}`)),
      done > 0 && done < total ? colors.dim(`${formatDuration(Math.max(1000, left))} left`) : '',
    ];
    // Wrapping is switched off while drawing, or a narrow terminal would gain a line at each redraw.
    process.stderr.write(`${CLEAR_LINE}\x1b[?7l${parts.filter(Boolean).join('  ')}\x1b[?7h`);
  }

  return {
    onEvent(event) {
      if (event.type === 'started') {
        [total, startedAt] = [event.attempts, performance.now()];
        timer = setInterval(draw, REDRAW_MS).unref();
        draw();
      } else if (event.type === 'attempt') done++;
      else if (event.type === 'result') counts[event.result.status]++;
      else if (event.type === 'notice') {
        process.stderr.write(CLEAR_LINE);
        printNote(event.message);
      }
    },
    stop() {
      clearInterval(timer);
      process.stderr.write(CLEAR_LINE);
    },
  };
}

/** A line for each result, for logs. Lines that arrive together are written together. */
function plainLines(stream: NodeJS.WriteStream): Progress {
  let waiting = '';
  let [done, total, severalSuites] = [0, 0, false];
  const flush = () => {
    if (waiting) stream.write(plain(waiting));
    waiting = '';
  };
  const lineOf = (result: Result) =>
    `[${++done}/${total}] ${result.status} ${severalSuites ? `${result.suite} ` : ''}${labelOf(result)}\n`;

  return {
    onEvent(event) {
      if (event.type === 'started') {
        [total, severalSuites] = [event.pending.length, event.header.suites.length > 1];
        stream.write(`Run ${event.header.id}\n`);
      } else if (event.type === 'result') {
        if (!waiting) setTimeout(flush, 20).unref();
        waiting += lineOf(event.result);
      } else if (event.type === 'notice') {
        flush();
        printNote(event.message);
      }
    },
    stop: flush,
  };
}

/** With `--json`, stdout is kept for the document. */
export function showProgress(json: boolean): Progress {
  if (process.stderr.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb') return progressBar();
  return plainLines(json ? process.stderr : process.stdout);
}
