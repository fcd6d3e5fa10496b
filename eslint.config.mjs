import js from '@eslint/js';
import tseslint from 'typescript-eslint';

const PURE = ['values', 'conditions', 'operator'];
const DOMAINS = ['platform', 'yandex', 'rbac'];
const TARGETS = ['gitops', 'terraform'];
const BELOW_DOMAINS = [...PURE, 'core'];

/** For each folder of lib/, the folders that it may import. */
const MAY_IMPORT = {
  values: [],
  conditions: ['values'],
  operator: ['values', 'conditions'],
  core: PURE,
  ...Object.fromEntries([...DOMAINS, ...TARGETS].map((folder) => [folder, BELOW_DOMAINS])),
  inspect: [...BELOW_DOMAINS, ...DOMAINS, 'gitops'],
  cli: [...BELOW_DOMAINS, ...DOMAINS, 'gitops', 'inspect'],
};

function restrict(files, patterns) {
  return { files: [files], rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } };
}

const layering = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const others = Object.keys(MAY_IMPORT).filter((other) => other !== folder && !allowed.includes(other));
  return restrict(`lib/${folder}/**`, [
    { regex: `^(\\.\\./)+(${[...others, 'stacks', 'index'].join('|')})(/|$)`, message: 'Imports point one way.' },
    { regex: '^(keelson(/|$)|\\.\\./?$)', message: 'Import the file, not the package entry point.' },
    { regex: '/imports/', allowTypeImports: true, message: 'Bindings drop unknown fields: take only their types.' },
    ...(folder === 'terraform' ? [] : [{ regex: '^@?cdktf', message: 'Only lib/terraform may import cdktf.' }]),
    ...([...PURE, 'inspect'].includes(folder)
      ? [{ regex: '^(cdk8s|constructs|(node:)?(fs|child_process|https?|net)(/|$))', message: 'This folder is pure.' }]
      : []),
  ]);
});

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
            '^(yaml|semver|ipaddr\\.js|json-p3|re2js|cdk8s-plus-28|node:zlib)(/|$)',
            '^\\./(interpreter|parser)$',
            '/operator/play$',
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
  layering,
  restrict('stacks/**', [{ regex: '/lib/(inspect|cli)(/|$)', message: 'Stacks sit on domains and targets.' }]),
  restrict('examples/**', [{ regex: '^(\\.\\./)+(lib|stacks|imports)', message: 'Examples use public imports only.' }]),
);
