import { dirname, relative, resolve, sep } from 'node:path';

const PURE = ['core/util', 'core/trace', 'core/evaluators'];
const PLUMBING = ['core/util', 'core/system'];

/**
 * What each folder may import besides itself. `types` allows `import type` alone.
 * A `pure` folder does no I/O and also runs in the browser, so it may not import Node's modules.
 */
const LAYERS = {
  'core/util': { values: [], pure: true },
  'core/system': { values: ['core/util'] },
  'core/model': { values: PLUMBING, types: ['core/trace'] },
  'core/trace': { values: ['core/util'], pure: true },
  'core/evaluators': { values: [...PURE, 'core/model/endpoint'], types: ['core/model'], pure: true },
  'core/suite': { values: [...PURE, ...PLUMBING, 'core/model/endpoint'] },
  'core/grade': { values: [...PURE, ...PLUMBING, 'core/model', 'core/suite'] },
  'core/target': { values: [...PLUMBING, 'core/model', 'core/suite', 'core/trace'] },
  'core/store': { values: [...PLUMBING, 'core/suite', 'core/trace'] },
  'core/run': {
    values: [...PURE, ...PLUMBING, 'core/model', 'core/suite', 'core/grade', 'core/target', 'core/store'],
  },
  'core/review': {
    values: [...PURE, ...PLUMBING, 'core/model', 'core/suite', 'core/grade', 'core/store', 'core/run', 'core/insight'],
  },
  'core/draft': { values: [...PURE, ...PLUMBING, 'core/model', 'core/suite', 'core/store', 'core/run'] },
  'core/scaffold': { values: [...PURE, ...PLUMBING, 'core/suite'] },
  'core/insight': { values: PURE, types: ['core/store'], pure: true },
  'core/export': { values: ['core/util', 'core/trace', 'core/insight'], types: ['core/store'] },
  server: { values: ['core'] },
  client: { values: ['core', 'server/protocol', 'webview/protocol'] },
  webview: { values: [...PURE, 'core/insight'], types: ['core'], pure: true },
  cli: { values: ['core', 'webview/protocol'] },
};

const root = resolve(import.meta.dirname, '..');
const fromRoot = (path) => relative(root, path).split(sep).join('/');
const within = (path, folder) => path === folder || path.startsWith(`${folder}/`);

function objection(file, specifier, typeOnly) {
  const name = Object.keys(LAYERS).find((folder) => within(fromRoot(file), folder));
  if (!name) return 'This folder is missing from the table in scripts/layers.mjs.';
  const { values, types = [], pure } = LAYERS[name];
  if (specifier === 'vscode' && name !== 'client') return 'Only client may import vscode.';
  if (specifier.startsWith('node:') && pure) return `${name} does no I/O and may not import ${specifier}.`;
  if (!specifier.startsWith('.')) return undefined;
  const target = fromRoot(resolve(dirname(file), specifier));
  const allowed = [name, 'package.json', ...values, ...(typeOnly ? types : [])];
  return allowed.some((folder) => within(target, folder)) ? undefined : `${name} may not import ${target}.`;
}

/** The ESLint rule that enforces the table. */
export const layersRule = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const check = (node) => {
      if (typeof node.source?.value !== 'string') return;
      const typeOnly = (node.importKind ?? node.exportKind) === 'type';
      const message = objection(context.filename, node.source.value, typeOnly);
      if (message) context.report({ node, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};
