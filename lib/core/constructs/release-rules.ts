// Finds the mistakes in a release that the shape of a single prop cannot find.
import type { IConstruct } from 'constructs';
import { isMap, type Tree } from '../../values/json';
import type { Draft } from '../model/draft';
import type { Layer, Release } from '../model/release';
import { CHART_VERSION, REPO_URL, SSH_URL } from '../model/release-shapes';
import { Deferred, isDeferred } from '../tokens/deferred';
import { SecretValue } from '../tokens/secret-value';
import { formatted, type Problem, type Report, type Requirement } from '../validation/findings';
import { secretValueProblems } from './secret-values';

const PLAIN_VERSION = /^v?\d+\.\d+\.\d+$/;
/** One term of a constraint, as Helm's semver library reads it. A registry's tags have "_" for "+". */
const TERM = /^([<>=!]?=|=[<>]|~>|[<>~^])?v?[\dxX*]+(\.[\dxX*]+){0,2}(-[-\dA-Za-z.]+)?([+_][-\dA-Za-z.]+)?$/;

function isConstraint(version: string): boolean {
  const terms = version.replace(/([<>=~^]) +/g, '$1').split(/ *(?:\|\||,) *| +- +| +/);
  return terms.every((term) => TERM.test(term));
}

/** Where Helm pulls a chart from. */
export interface ChartSource {
  readonly chart?: string;
  readonly repoUrl: string;
  readonly version: string;
}

/** The formats that Terraform must check when the version or the URL is a token. */
export function chartSourceRequirements({ version, repoUrl }: ChartSource): Requirement[] {
  const requirements = [formatted('`version`', version, CHART_VERSION), formatted('`repoUrl`', repoUrl, REPO_URL)];
  return requirements.filter(({ value }) => isDeferred(value));
}

/** Reports a version or a URL from which Helm could not pull the chart. */
export function checkChartSource({ chart, repoUrl, version }: ChartSource, report: Report): void {
  if (chart === undefined) return;
  if (!PLAIN_VERSION.test(version) && !isDeferred(version) && !isConstraint(version)) {
    report({
      check: 'chart-version',
      message: `\`version\` is "${version}", which Helm reads as neither a version nor a range.`,
      fix: 'Give a version such as "1.2.3", or a range such as "1.2.x". A Git revision goes with `path`, not `chart`.',
    });
  }
  const refuse = (what: string, fix: string): void =>
    report({ check: 'chart-url', message: `\`repoUrl\` ${what}.`, fix });
  if (repoUrl.startsWith('oci://')) {
    const [, ...folders] = repoUrl.slice('oci://'.length).split('/').filter(Boolean);
    // A single folder is the publisher, who may well have the chart's name.
    if (folders.length > 1 && folders.at(-1) === chart) {
      report({
        check: 'chart-url',
        severity: 'warning',
        message: `\`repoUrl\` ends in the chart's name, so ${chart}/${chart} is pulled.`,
        fix: `Remove "/${chart}" from its end, unless the registry's path has the name twice.`,
      });
    } else if (!isDeferred(repoUrl) && folders.at(-1)?.includes(':')) {
      refuse('ends in a tag', "Give the registry's path alone, with the rest in `chart` and `version`.");
    }
  } else if (/(\.tgz|\/index\.yaml)$/.test(repoUrl)) {
    refuse('names a file', 'Give the URL of the folder that holds index.yaml.');
  } else if (repoUrl.startsWith('https://artifacthub.io/')) {
    refuse("is a catalogue's page", 'Give the URL that the page shows after `helm repo add`.');
  } else if (SSH_URL.test(repoUrl) || /\.git$|^https:\/\/github\.com\/[^/]+\/[^/]+(\/?$|\/tree\/)/.test(repoUrl)) {
    refuse('is a Git repository, and `chart` needs a Helm repository', "Give the chart's folder in `path` instead.");
  }
}

/** Reports keys such as `a.b`. Only `helm --set` reads a dot as nesting, and a values file does not. */
export function checkDottedKeys(
  { name, content }: Pick<Layer, 'name' | 'content'>,
  severity: 'error' | 'warning',
  report: (problem: Problem, key: string) => void,
): void {
  for (const key in content.tree) {
    if (!key.includes('.') || !/^[A-Za-z]\w*(\.[A-Za-z]\w*)+$/.test(key)) continue;
    const nested = key.split('.').reduceRight((inner, step) => `{ ${step}: ${inner} }`, '...');
    report(
      {
        severity,
        check: 'dotted-key',
        message: `layer "${name}" has the key "${key}", which Helm takes as one key and not as a path.`,
        fix: `Nest it: ${nested}.`,
      },
      key,
    );
  }
}

/** Tells the draft of each Terraform token and each secret in a release. */
export function declareTokens(draft: Draft, addon: IConstruct, release: Release): void {
  const { mirror, version, repoUrl, layers, patches } = release;
  if (patches?.some(holdsToken)) draft.useToken(addon, 'a value in `overrides`');
  if (isDeferred(mirror)) draft.useToken(draft.target, '`chartMirror`');
  if (isDeferred(version)) draft.useToken(addon, '`version`');
  if (isDeferred(repoUrl)) draft.useToken(addon, '`repoUrl`');
  layers.forEach((layer) =>
    layer.content.placeholders.forEach(([path, value]) => {
      if (!(value instanceof Deferred)) return;
      if (!(value instanceof SecretValue)) draft.useToken(addon, `layer "${layer.name}": ${path}`);
      // Hooks run once the lock is read, which knows the chart's keys.
      else if (!draft.target._profile.takesSecretValues)
        draft.hooks.add(() => secretValueProblems(release, layer).forEach((problem) => draft.report(addon, problem)));
    }),
  );
}

function holdsToken(value: Tree): boolean {
  return isMap(value) || Array.isArray(value) ? Object.values(value).some(holdsToken) : value instanceof Deferred;
}
