import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of src/ that each folder may import. docs/architecture.md gives the reasons. */
const mayImport = {
  kube: [],
  model: [],
  providers: ['kube', 'model'],
  inventory: ['kube', 'model', 'providers'],
  offline: ['kube'],
  planning: ['kube', 'model', 'inventory'],
  telemetry: ['kube', 'model'],
  agent: ['kube'],
  runtime: ['kube', 'model', 'inventory'],
  operations: ['kube', 'model', 'providers', 'inventory', 'planning'],
  access: ['kube', 'inventory'],
  graph: ['kube', 'model', 'providers', 'inventory', 'planning', 'operations', 'telemetry', 'runtime'],
  server: ['graph', 'access'],
  web: [],
};
const folders = [...Object.keys(mayImport), 'cli'];

const importRules = Object.entries(mayImport).map(([folder, allowed]) => {
  const forbidden = folders.filter((other) => other !== folder && !allowed.includes(other));
  const pattern = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `src/${folder} may import ${allowed.join(', ') || 'no other folder'}.`,
  };
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] } };
});

export default defineConfig(
  { ignores: ['dist/', 'src/**/generated/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ['test/**/*.ts'], extends: [typescript.configs.recommended] },
  importRules,
);
