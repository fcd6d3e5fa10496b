import js from '@eslint/js';
import tseslint from 'typescript-eslint';
import layout from './scripts/lint-layout.mjs';

const PURE = ['values', 'conditions', 'operator', 'kubernetes', 'charts', 'inspect'];

const NO_BINDINGS = { regex: '/imports/', allowTypeImports: true, message: 'Bindings drop unknown fields.' };
const NO_ENTRY_POINT = { regex: '^keelson(/|$)', message: 'Import the file, not the package entry point.' };
const NO_CDKTF = { regex: '^@?cdktf', message: 'Only lib/terraform may import cdktf.' };
const NO_IO = {
  regex: '^(cdk8s|constructs|(node:)?(fs|child_process|https?|net)(/|$))',
  allowImportNames: ['isIP'],
  allowTypeImports: true,
  message: 'This folder is pure.',
};

function restrict(files, ...patterns) {
  return { files: [files], rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } };
}

export default tseslint.config(
  { ignores: ['build/', 'dist/', 'cdktf.out/', 'imports/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly', fetch: 'readonly' } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      // Heavy packages load on first use, so that an app pays only for what it touches.
      '@typescript-eslint/no-require-imports': [
        'error',
        {
          allow: [
            '^(yaml|ignore|semver|ipaddr\\.js|json-p3|re2js|cdk8s-plus-28|node:zlib)(/|$)',
            '^\\./(interpreter|parser|infer-order|install|objects|rendered|locked-charts|overrides|disk-selector)$',
            '^\\./(dump|layer-templates|managed-secret|patch-shapes|simulate-rollout|values-file)$',
            '/(values/template|output/chart-copy)$',
            '/kubernetes/(validate|schemas/built-in/served-kinds)$',
            '^\\./(bound-crds|cel/rules|cel/rule-mistakes|schemas/custom/crd-rules)$',
            '^\\./rules/all$',
          ],
        },
      ],
    },
  },
  {
    files: ['**/*.js'],
    languageOptions: { sourceType: 'commonjs', globals: { __dirname: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['lib/**/*.ts', 'stacks/**/*.ts', 'examples/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['lib/**/*.ts', 'stacks/**/*.ts'],
    plugins: { layout },
    rules: { 'layout/order': 'error', 'layout/no-circle': 'error' },
  },
  restrict('lib/**', NO_BINDINGS, NO_ENTRY_POINT, NO_CDKTF),
  restrict('lib/terraform/**', NO_BINDINGS, NO_ENTRY_POINT),
  restrict(`lib/{${PURE.join()}}/**`, NO_BINDINGS, NO_ENTRY_POINT, NO_CDKTF, NO_IO),
  restrict('examples/**', { regex: '^(\\.\\./)+(lib|stacks|imports)', message: 'Examples use public imports only.' }),
);
