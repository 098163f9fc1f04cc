/** Figures and text as the terminal, the panel and the reports all write them. */

export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatPercent(share: number): string {
  // Rounding must not turn "almost all" into 100%, or "a few" into 0%.
  const percent = share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, share * 100)) : share * 100;
  return `${Number(percent.toFixed(1))}%`;
}

export function formatDuration(ms: number): string {
  if (ms < 10) return `${Number(ms.toFixed(1))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}

export function formatCost(usd: number): string {
  return `$${usd === 0 || usd >= 0.1 ? usd.toFixed(2) : Number(usd.toPrecision(2))}`;
}

/** At most `length` characters, never ending in half an emoji. */
export function cutAt(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

/** The same, with an ellipsis where anything was cut. */
export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${cutAt(text, length - 1)}…`;
}

export function oneLine(text: string, length = 120): string {
  return truncate(
    text
      .slice(0, length * 20)
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  );
}

/** The first few of a list, and how many more there are. */
export function listed(items: readonly string[], most = 6): string {
  return items.slice(0, most).join(', ') + (items.length > most ? ` and ${formatCount(items.length - most)} more` : '');
}

/** A pattern that matches this text as it is. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
