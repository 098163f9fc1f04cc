import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { globbySync } from 'globby';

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
const present = (file) => existsSync(join(root, file));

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

/** Each NAME.entry.ts is a program of its own, dist/NAME.mjs. They share chunks, which load on first use. */
function buildPrograms() {
  const files = globbySync('{cli,client,core,server}/**/*.entry.ts', { cwd: root });
  return build({
    ...forNode,
    entryPoints: Object.fromEntries(files.map((file) => [basename(file, '.entry.ts'), file])),
    format: 'esm',
    splitting: true,
    plugins: [requireBuiltins],
    outExtension: { '.js': '.mjs' },
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  });
}

function buildExtension() {
  return build({
    ...forNode,
    entryPoints: { extension: 'client/extension.ts' },
    format: 'cjs',
    external: ['vscode'],
    define: { 'import.meta.dirname': '__dirname' },
  });
}

function buildPanel() {
  return build({ ...common, entryPoints: { panel: 'webview/main.tsx' }, format: 'iife', target: 'es2022' });
}

rmSync(join(root, 'dist'), { recursive: true, force: true });
await Promise.all([
  buildPrograms(),
  present('client/extension.ts') && buildExtension(),
  present('webview/main.tsx') && buildPanel(),
]);
