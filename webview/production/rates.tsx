import type { ConversationFilter } from '../../core/insight/production/conversations';
import type { ProductionPage } from '../../core/insight/production/page';
import type { Rate } from '../../core/insight/production/production';
import { SIGNAL_KEYS, SIGNALS } from '../../core/insight/production/signals';
import { formatCount, formatPercent, plural } from '../../core/util/format';
import { Drill } from '../overview/drill';
import { Name } from '../overview/name';
import { UnknownFigures } from '../overview/notes';
import type { Route } from '../protocol/routes';
import { Icon } from '../ui/icon';
import { Section } from '../ui/page';
import { Paged } from '../ui/paged';

const TOOLS_AT_FIRST = 5;

export interface Figures {
  figures: ProductionPage;
}

export function conversationsBehind({ run }: ProductionPage, filter: ConversationFilter): Route {
  return { page: 'conversations', run: run.id, filter };
}

const outOf = ({ count, of }: Rate) => `${formatCount(count)} of ${formatCount(of)}`;

export function Completion({ figures }: Figures) {
  const { completion, thumbs } = figures;
  const rate = completion.rate === null ? 'unknown' : formatPercent(completion.rate);
  const unfinished = completion.of - completion.count;
  const counts = [
    { count: thumbs.up, text: 'rated up', icon: 'thumbsup', tone: 'pass', filter: { liked: true } },
    { count: thumbs.down, text: 'rated down', icon: 'thumbsdown', tone: 'fail', filter: { signal: 'thumbs_down' } },
    { count: unfinished, text: 'not completed', icon: 'warning', tone: 'error', filter: { unfinished: true } },
  ] as const;
  return (
    <Section title="Completion">
      <div class="ov-headline">
        <Drill to={conversationsBehind(figures, {})} class="ov-big" label={`Completion: ${rate}`}>
          {rate}
        </Drill>
        <span class="muted">{outOf(completion)} ended in an answer</span>
      </div>
      <div class="ov-counts">
        {counts
          .filter(({ count }) => count > 0)
          .map(({ count, text, icon, tone, filter }) => (
            <Drill to={conversationsBehind(figures, filter)} label={`${formatCount(count)} ${text}`}>
              <Icon name={icon} tone={tone} />
              {formatCount(count)} {text}
            </Drill>
          ))}
      </div>
    </Section>
  );
}

export function Signals({ figures }: Figures) {
  const signals = SIGNAL_KEYS.map((key) => ({ key, ...SIGNALS[key], ...figures.signals[key] }));
  const unknown = signals.filter(({ rate }) => rate === null);
  return (
    <Section title="Signals">
      <div class="ov-tiles">
        {signals.map(
          (signal) =>
            signal.rate !== null && (
              <Drill
                to={conversationsBehind(figures, { signal: signal.key })}
                class={signal.count === 0 ? 'ov-tile muted' : 'ov-tile'}
                label={`${signal.label}: ${formatPercent(signal.rate)}, ${outOf(signal)}. ${signal.meaning}.`}
              >
                <span class="muted">{signal.label}</span>
                <strong>{formatPercent(signal.rate)}</strong>
                <small class="muted">
                  {outOf(signal)} {signal.among}
                </small>
              </Drill>
            ),
        )}
      </div>
      <UnknownFigures figures={unknown} />
    </Section>
  );
}

export function ToolErrors({ figures }: Figures) {
  const { tool_errors, signals } = figures;
  return (
    <Section title="Where tool errors gather">
      {tool_errors.length === 0 && (
        <p class="muted">{signals.tool_error.rate === null ? 'No trajectory was recorded.' : 'No tool call failed.'}</p>
      )}
      <Paged items={tool_errors} size={TOOLS_AT_FIRST}>
        {({ tool, calls, failed, share }) => {
          const failures = `${formatCount(failed)} of ${plural(calls, 'call')} failed, ${formatPercent(share)} of all failures`;
          return (
            <Drill
              to={conversationsBehind(figures, { failedTool: tool })}
              class="ov-cell production-tool"
              label={`${tool}: ${failures}`}
            >
              <Name text={tool} />
              <span class="muted">{failures}</span>
              <span class="ov-bar">
                <span class="ov-fill-fail" style={{ flexBasis: `${share * 100}%` }} />
              </span>
            </Drill>
          );
        }}
      </Paged>
    </Section>
  );
}
