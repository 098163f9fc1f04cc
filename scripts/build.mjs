import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as esbuild from 'esbuild';
import { globbySync } from 'globby';
import { noticesFor } from './notices.mjs';

const root = join(import.meta.dirname, '..');
const common = {
  absWorkingDir: root,
  outdir: 'dist',
  bundle: true,
  minify: true,
  logLevel: 'warning',
  loader: { '.py': 'text', '.ttf': 'dataurl' },
};
const forNode = {
  ...common,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // The same parser as an ES module, which does not read process.env for every token.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
};

/** Importing one of Node's modules evaluates all that it exports lazily, which for node:http alone takes 30 ms. */
const requireBuiltins = {
  name: 'require-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' && path !== 'node:module' ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

const asModules = {
  ...forNode,
  format: 'esm',
  plugins: [requireBuiltins],
  outExtension: { '.js': '.mjs' },
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
};

const bundledFiles = [];

async function build(options) {
  const result = await esbuild.build({ ...options, metafile: true });
  for (const { inputs } of Object.values(result.metafile.outputs)) bundledFiles.push(...Object.keys(inputs));
  return result;
}

/** Each NAME.entry.ts becomes dist/NAME.mjs. */
function entriesIn(folders) {
  return globbySync(`${folders}/**/*.entry.ts`, { cwd: root }).map((file) => [basename(file, '.entry.ts'), file]);
}

/**
 * One character past ASCII makes V8 hold a whole file at two bytes for each. esbuild escapes all but those in regular
 * expressions and in the raw templates that they are made from, where an escape means the same.
 */
async function buildAsAscii(options) {
  const { outputFiles } = await build({ ...options, outdir: undefined, write: false });
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/[\u0080-\uFFFF]/g, escape));
}

/** From Node 22.8 on, the compiled form of what is imported after the call is kept for later starts. */
const launcherOf = (name) => `#!/usr/bin/env node
import module from 'node:module';
module.enableCompileCache?.();
if (process.argv.slice(2, 4).join(' ') === 'lsp --stdio') await import('./server.mjs');
else await (await import('./programs.mjs')).default['${name}']();
`;

/**
 * The programs share one file, in which a module is evaluated only once it is imported. Node takes longer to find and
 * link a hundred chunks than to skip the code that it does not need.
 */
async function buildPrograms() {
  const programs = entriesIn('{cli,client}');
  const loaders = programs.map(([name, file]) => `'${name}': () => import('./${file}')`);
  const stdin = { contents: `export default { ${loaders.join()} };`, resolveDir: root };
  await buildAsAscii({ ...asModules, stdin, outfile: 'dist/programs.mjs' });
  for (const [name] of programs) writeFileSync(join(root, `dist/${name}.mjs`), launcherOf(name), { mode: 0o755 });
}

/** The server stays up, with all the source that it loaded. So it has its own file, which the launcher goes straight to. */
async function buildServer() {
  await build({ ...asModules, entryPoints: Object.fromEntries(entriesIn('server')) });
  await buildAsAscii({
    ...forNode,
    entryPoints: ['server/start.ts'],
    outfile: 'dist/language-server.cjs',
    define: { 'import.meta.dirname': '__dirname' },
    format: 'cjs',
  });
}

/** These run beside the user's code, several at once, so each holds only what it needs. */
function buildWorkers() {
  return build({ ...asModules, entryPoints: Object.fromEntries(entriesIn('core')), splitting: true });
}

function buildExtension() {
  return build({
    ...forNode,
    entryPoints: { extension: 'client/extension.ts' },
    format: 'cjs',
    external: ['vscode'],
    // The extension host logs an error when `navigator` is read, as zod does.
    define: { 'import.meta.dirname': '__dirname', navigator: 'undefined' },
  });
}

function buildPanel() {
  return build({ ...common, entryPoints: { panel: 'webview/main.tsx' }, format: 'iife', target: 'es2022' });
}

rmSync(join(root, 'dist'), { recursive: true, force: true });
mkdirSync(join(root, 'dist'));
await Promise.all([buildPrograms(), buildServer(), buildWorkers(), buildExtension(), buildPanel()]);
writeFileSync(join(root, 'dist/third-party-notices.txt'), noticesFor(root, bundledFiles));
