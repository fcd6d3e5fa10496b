// A Renovate configuration that updates a chart in the code and in the lock file, in one pull request.
import { CHARTS_FOLDER, LOCK_FILE } from '../../charts/lock-file';
import { TYPES_FILE } from '../../charts/types';

const DEP_TYPE = 'keelson-chart';

/** Each manager finds `depName` and `currentValue`, and either `registryUrl`, or `packageName` for a registry. */
const COMMON = { versioningTemplate: 'helm', depTypeTemplate: DEP_TYPE };

const IN_CODE = {
  ...COMMON,
  customType: 'regex',
  // One pattern, because Renovate takes a file that matches any of them, even a negated one.
  managerFilePatterns: ['**/!(*.d).{ts,mts,cts}'],
  datasourceTemplate: '{{#if registry}}docker{{else}}helm{{/if}}',
  packageNameTemplate: '{{#if registry}}{{{registry}}}/{{/if}}{{{depName}}}',
};

const QUOTE = '[\'"`]';
const TEXT = '[^\'"`\\s]';
const REPO_URL = `(?:oci://(?<registry>${TEXT}*[^'"\`\\s/])/?|(?<registryUrl>https?://${TEXT}+))`;
const VERSION = `${QUOTE}(?<currentValue>[^'"\`\\n]+)${QUOTE}`;
/** Not after `//`, so that a prop that is commented out does not count. */
const PROP = '(?:^|[,\\n])\\s*';

export const RENOVATE = {
  $schema: 'https://docs.renovatebot.com/renovate-schema.json',
  extends: ['config:recommended'],
  customManagers: [
    {
      description: 'An object whose chart, repoUrl and version are text, in any order, with no brace between them.',
      ...IN_CODE,
      matchStringsStrategy: 'recursive',
      matchStrings: [
        '[^{}]+',
        `^[^{}]*?${PROP}chart:\\s*${QUOTE}(?<depName>${TEXT}+)${QUOTE}[^{}]*`,
        `^[^{}]*?${PROP}repoUrl:\\s*${QUOTE}${REPO_URL}${QUOTE}[^{}]*`,
        `${PROP}version:\\s*${VERSION}`,
      ],
    },
    {
      description: 'Any other version, on the line after a comment: // renovate: chart=NAME repoUrl=URL',
      ...IN_CODE,
      matchStrings: [
        `// renovate: chart=(?<depName>\\S+) repoUrl=${REPO_URL}\\s*\\n(?:[^\\n]*\\bversion:|[^\\n]*?[=:])\\s*${VERSION}`,
      ],
    },
    {
      description: 'The locked versions. For a range that allows the new version, only this file changes.',
      ...COMMON,
      customType: 'jsonata',
      fileFormat: 'json',
      managerFilePatterns: [`**/${LOCK_FILE}`],
      matchStrings: [
        "charts[chart and $contains(repoUrl, /^https?:/)].{ 'datasource': 'helm', 'depName': chart, " +
          "'currentValue': version, 'registryUrl': repoUrl }",
        "charts[chart and $contains(repoUrl, /^oci:/)].{ 'datasource': 'docker', 'depName': chart, " +
          "'currentValue': version, 'packageName': $substringAfter(repoUrl, '://') & '/' & chart }",
      ],
    },
  ],
  packageRules: [
    {
      description: "Renovate runs these commands only if its administrator lists them in 'allowedCommands'.",
      matchDepTypes: [DEP_TYPE],
      commitMessageTopic: 'chart {{depName}}',
      postUpgradeTasks: {
        commands: ['npm ci --ignore-scripts', 'npx --no keelson lock'],
        fileFilters: [LOCK_FILE, TYPES_FILE, `${CHARTS_FOLDER}/**`],
        executionMode: 'branch',
        installTools: { helm: {}, node: {} },
      },
      prBodyNotes: [
        `If this pull request does not change \`${CHARTS_FOLDER}/\`, it is not finished. Check that the app's ` +
          '`version` allows the new version, run `npx keelson lock`, and commit the result to this branch.',
      ],
    },
  ],
};
