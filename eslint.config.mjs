import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { layersRule } from './scripts/layers.mjs';

export default defineConfig(
  globalIgnores(['**/dist', '.vscode-test', 'test-output']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'smart'] } },
  { files: ['test/**', 'bench/**', 'scripts/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['{core,server,client,webview,cli}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { casetrace: { rules: { layers: layersRule } } },
    rules: {
      'casetrace/layers': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
);
