import { builtinModules } from 'node:module';
import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import angular from 'angular-eslint';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const CODE = ['**/*.{ts,js,mjs}'];
const TESTS = ['**/*.spec.ts', '**/testing/**/*.{ts,js,mjs}', 'apps/e2e/**/*.{ts,js,mjs}', '**/jest.*.js'];

/** What each project may import, besides itself. */
const LAYERS = {
  server: ['agents', 'workspace', 'core', 'api'],
  agents: ['workspace', 'core', 'tools'],
  workspace: ['core', 'tools'],
  core: [],
  api: [],
  web: ['api'],
  cli: ['api', 'workspace', 'core'],
  e2e: ['api', 'workspace', 'core', 'tools'],
  tools: [],
};

const SERVER_ONLY = { group: ['@nestjs/*', 'typeorm'], message: 'Only the server uses Nest and TypeORM.' };
const NOT_IN_CORE = {
  regex: `^(node:.*|${builtinModules.join('|')}|@angular/.*|fastify|rxjs|pg|pg-boss|socket\\.io.*)$`,
  message: 'The core holds pure rules: no Node and no framework.',
};

export default defineConfig(
  globalIgnores(['dist', '.angular', '.cache', '.nx', 'coverage', 'test-results', '**/*.generated.ts']),
  { linterOptions: { noInlineConfig: true } },
  {
    name: 'all code',
    files: CODE,
    extends: [js.configs.recommended, typescript.configs.recommended],
    plugins: { '@nx': nx },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'max-lines': ['error', 400],
      '@nx/enforce-module-boundaries': [
        'error',
        {
          checkDynamicDependenciesExceptions: ['@countersign/*'],
          depConstraints: Object.entries(LAYERS).map(([name, below]) => ({
            sourceTag: `scope:${name}`,
            onlyDependOnLibsWithTags: [name, ...below].map((layer) => `scope:${layer}`),
          })),
        },
      ],
    },
  },
  {
    name: 'source',
    files: ['{apps,libs}/*/src/**/*.ts', 'tools/**/*.{ts,js}'],
    ignores: TESTS,
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowAny: false, allowNullish: false, allowNumber: true },
      ],
      '@typescript-eslint/unbound-method': ['error', { ignoreStatic: true }],
    },
  },
  {
    // Nest declares GraphQL types as classes, but they are shapes: nothing constructs them.
    files: ['apps/server/**/*.ts'],
    rules: { '@typescript-eslint/no-unsafe-class-instance-assignment': 'off' },
  },
  {
    files: ['**/*.ts'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: CODE,
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: globals.node } },
  {
    name: 'tests',
    files: TESTS,
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: CODE,
    ignores: ['apps/server/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: [SERVER_ONLY] }] },
  },
  {
    files: ['libs/core/**/*.ts'],
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns: [SERVER_ONLY, NOT_IN_CORE] }] },
  },
  {
    name: 'components',
    files: ['apps/web/**/*.ts'],
    ignores: TESTS,
    extends: [angular.configs.tsRecommended],
    processor: angular.processInlineTemplates,
  },
  {
    name: 'templates',
    files: ['apps/web/src/app/**/*.html'],
    extends: [angular.configs.templateRecommended, angular.configs.templateAccessibility],
  },
);
