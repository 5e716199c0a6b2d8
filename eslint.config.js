import { fileURLToPath } from 'node:url';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { importRules } from './scripts/import-rules.js';

const GENERATED = 'src/**/generated/**';

export default defineConfig(
  { ignores: ['**/dist/', 'examples/react/src/generated/'] },
  {
    ignores: [GENERATED],
    extends: [js.configs.recommended],
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] },
  },
  {
    files: ['src/**/*.{ts,tsx}', 'examples/react/src/*.{ts,tsx}'],
    ignores: [GENERATED],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['src/features/*/resolvers.ts', 'src/features/*/resolvers/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        { property: 'holds', message: "A card's holds name every tenant's pods. Read them through view.holdsOn." },
      ],
    },
  },
  { files: ['test/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}'],
    languageOptions: { parser: typescript.parser },
    plugins: { imports: importRules(fileURLToPath(new URL('src', import.meta.url))) },
    rules: {
      'imports/layers': 'error',
      'imports/features': 'error',
      'imports/resolvers': 'error',
      'imports/circles': 'error',
    },
  },
);
