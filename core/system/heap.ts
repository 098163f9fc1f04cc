import { setFlagsFromString } from 'node:v8';

/** An editor's Electron is left as the editor set it up. */
function setFlags(fromNode: number, flags: string): void {
  if (parseInt(process.versions.node) >= fromNode && !process.versions.electron) setFlagsFromString(flags);
}

/**
 * From Node 24 on, V8 lets the space for short-lived objects grow past 100 MB. That is a third of a large run's memory,
 * and buys it no speed.
 */
export function keepHeapSmall(): void {
  setFlags(24, '--semi-space-growth-factor=1');
}

/** For a process that stays up and works in short bursts. */
export function stayLean(): void {
  // Together they hold the space for short-lived objects at its least.
  setFlags(22, '--optimize-for-size --semi-space-growth-factor=1');
  // The optimising compilers take about 15 MB once they have run, so they are left to work that goes on for long.
  setFlags(22, '--invocation-count-for-maglev=10000 --invocation-count-for-turbofan=300000');
}
