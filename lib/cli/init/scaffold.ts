import { CHARTS_FOLDER, LOCK_FILE } from '../../charts/lock-file';
import { TYPES_FILE } from '../../charts/types';
import { asJson } from '../output';
import type { Flavour } from './flavours';
import { modelWith, type Part } from './model';
import { tarballName, type OwnPackage } from './own-package';
import { RENOVATE } from './renovate';
import { reviewWorkflow } from './workflow';

const APP = 'npm run --silent build && node --enable-source-maps build/main.js';

const TSCONFIG = {
  compilerOptions: {
    target: 'es2022',
    module: 'node16',
    types: ['node'],
    strict: true,
    skipLibCheck: true,
    sourceMap: true,
    incremental: true,
    noEmitOnError: true,
    rootDir: '.',
    outDir: 'build',
  },
  include: ['*.ts'],
};

const ATTRIBUTES = `# \`keelson lock\` writes these. A pull request shows the lock file, and folds the others.
/${LOCK_FILE} text eol=lf
/${TYPES_FILE} text eol=lf linguist-generated
/${CHARTS_FOLDER}/** text eol=lf linguist-generated
`;

/** The files that a repository may have already, and that the project works without. */
export function repositoryFiles(flavour: Flavour): Record<string, string> {
  return {
    '.gitattributes': ATTRIBUTES,
    '.github/workflows/keelson.yaml': reviewWorkflow(flavour),
    'renovate.json': asJson(RENOVATE),
  };
}

export function tarballPath(own: OwnPackage): string {
  return `vendor/${tarballName(own)}`;
}

/** The text of each file of the project itself, except the tarball, by its path. */
export function scaffold(
  folderName: string,
  flavour: Flavour,
  own: OwnPackage,
  parts: readonly Part[],
): Record<string, string> {
  const pinned = (names: readonly string[]): object =>
    Object.fromEntries(names.toSorted().map((name) => [name, own.devDependencies[name]]));
  const dependencies = {
    ...pinned(['cdk8s', 'cdk8s-plus-28', 'constructs', ...flavour.dependencies]),
    [own.name]: `file:${tarballPath(own)}`,
  };
  const devDependencies = pinned(['@types/node', flavour.cli, 'typescript']);
  const name = packageName(folderName, Object.keys({ ...dependencies, ...devDependencies }));
  return {
    'package.json': asJson({
      name,
      private: true,
      engines: own.engines,
      scripts: { build: 'tsc', test: 'tsc && node --enable-source-maps --test build/platform.test.js' },
      dependencies,
      devDependencies,
      // Without these, npm would install the CLIs' own versions of the two packages next to ours.
      overrides: { cdk8s: '$cdk8s', constructs: '$constructs' },
    }),
    'tsconfig.json': asJson(TSCONFIG),
    ...flavour.settings(APP),
    'main.ts': flavour.main,
    'platform.ts': modelWith(parts),
    'platform.test.ts': flavour.test,
    'README.md': readme(name, flavour, own),
    '.gitignore': ['node_modules/', '/build/', '*.kubeconfig', ...flavour.ignored, `!/${tarballPath(own)}`, ''].join(
      '\n',
    ),
  };
}

function packageName(folderName: string, taken: readonly string[]): string {
  const words = folderName
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .slice(0, 100)
    .match(/[a-z\d]+/g);
  const name = words?.join('-') ?? 'platform';
  return taken.includes(name) ? `${name}-platform` : name;
}

function readme(name: string, { synth, deploying }: Flavour, own: OwnPackage): string {
  return `# ${name}

A cluster's platform, written with keelson. \`platform.ts\` says what runs, and \`main.ts\` says on which clusters.

\`\`\`sh
npm install
npm test
npx keelson lock              # pins each chart and types its values; needs helm
${synth}
npx keelson explain traefik   # each value, and the line that set it
npx keelson check             # what a cluster would reject or ignore
\`\`\`

## Charts

Run \`npx keelson lock\` after you add a chart or change a version. Commit what it writes: \`${LOCK_FILE}\`,
\`${TYPES_FILE}\` and \`${CHARTS_FOLDER}/\`.

If this folder is the top of a GitHub repository, \`.github/workflows/keelson.yaml\` checks each pull request and
comments with what would change in the cluster, and \`renovate.json\` has Renovate propose new chart versions.
\`node_modules/keelson/docs/guides/automation.md\` says what each needs.

## Deploying

${deploying}
## keelson itself

\`${tarballPath(own)}\` is the copy of keelson that made this project. Commit it, with \`package-lock.json\`.
To upgrade, run \`npm pack\` in a newer checkout of keelson, move the result to \`vendor/\`, and \`npm install\` that file.
`;
}
