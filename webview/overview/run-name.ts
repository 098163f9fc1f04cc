import type { RunPoint } from '../../core/insight/trend';

const twoDigits = (value: number) => String(value).padStart(2, '0');

/** In local time. Intl is left alone because loading it would delay the first paint. */
export function formatTime(iso: string): string {
  const time = new Date(iso);
  const clock = [time.getHours(), time.getMinutes(), time.getSeconds()].map(twoDigits).join(':');
  return `${time.toDateString().slice(4, 10).replace(' 0', ' ')}, ${clock}`;
}

export function formatCommit({ git }: RunPoint): string {
  if (!git) return '';
  return [git.branch, git.commit.slice(0, 7) + (git.dirty ? '*' : '')].filter(Boolean).join(' @ ');
}

export function formatRun(run: RunPoint): string {
  return [formatTime(run.created_at), formatCommit(run)].filter(Boolean).join(' · ');
}
