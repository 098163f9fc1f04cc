/** Module hooks that let Node import TypeScript. They work both in Node's hook thread and as synchronous hooks. */
import { readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transform, type Transform } from 'sucrase';

type Next = (specifier: string, context: object) => unknown;

const TYPESCRIPT = /^file:.*\.[cm]?tsx?$/;

/** TypeScript lets a relative import leave out its extension, or name the file that it compiles to. */
function spellingsOf(specifier: string): string[] {
  const endings = ['.ts', '.tsx', '.js', '/index.ts', '/index.tsx', '/index.js'];
  const sources = ['.$1ts', '.$1tsx'].map((extension) => specifier.replace(/\.([cm]?)jsx?$/, extension));
  return [specifier, ...sources, ...endings.map((ending) => specifier + ending)];
}

export function resolve(specifier: string, context: { parentURL?: string }, next: Next): unknown {
  const { parentURL = '' } = context;
  if (!specifier.startsWith('.') || !TYPESCRIPT.test(parentURL)) return next(specifier, context);
  const exists = (spelling: string) => {
    try {
      return statSync(new URL(spelling, parentURL)).isFile();
    } catch {
      return false;
    }
  };
  return next(spellingsOf(specifier).find(exists) ?? specifier, context);
}

export function load(url: string, context: object, next: Next): unknown {
  if (!TYPESCRIPT.test(url)) return next(url, context);
  const filePath = fileURLToPath(url);
  const transforms: Transform[] = ['typescript'];
  if (url.endsWith('x')) transforms.push('jsx');
  if (url.endsWith('.cts')) transforms.push('imports');
  const { code } = transform(readFileSync(filePath, 'utf8'), {
    filePath,
    transforms,
    disableESTransforms: true,
    jsxRuntime: 'automatic',
    production: true,
  });
  return { format: url.endsWith('.cts') ? 'commonjs' : 'module', source: code, shortCircuit: true };
}
