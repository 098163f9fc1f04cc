import { setFlagsFromString } from 'node:v8';

/**
 * From Node 24 on, V8 lets the space for short-lived objects grow past 100 MB. That is a third of a large run's memory,
 * and buys it no speed. An editor's Electron is left as the editor set it up.
 */
export function keepHeapSmall(): void {
  const isAffected = parseInt(process.versions.node) >= 24 && !process.versions.electron;
  if (isAffected) setFlagsFromString('--semi-space-growth-factor=1');
}
