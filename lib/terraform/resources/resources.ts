import { postRenderer } from '../../charts/object-patches';
import { isExact } from '../../charts/versions';
import { IGNORE_LOCK_VARIABLE } from '../../core/model/dump-format';
import { helmWaitsFor, isAtomic } from '../../core/model/installer-settings';
import type { Report } from '../../core/validation/findings';
import type { Release } from '../../core/model/release';
import { LOCAL_FOLDER } from '../../core/model/release-shapes';
import { LOCAL, type ObjectUnit, type ReleaseUnit, type SecretUnit, type Unit } from '../../core/model/units';
import { readLocalChart } from '../../core/synthesis/files/local-chart';
import { Deferred, isDeferred } from '../../core/tokens/deferred';
import { identityOf, isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { unlessEmpty } from '../../values/collections';
import { isMap, type Tree } from '../../values/json';
import { lazy } from '../../values/lazy';
import type { Expressions } from '../hcl/expressions';
import { interpolate, objectOf } from '../hcl/syntax';
import { adoptionByImport } from './adoption';
import { carried, impliedNamespace, type Lowering } from './carried';
import { copyOf } from './local-chart';
import { loginArguments } from './logins';
import { settingBlocks, splitSecrets } from './secret-values';
import { translate } from './translate';
import { SECRET, typedKindOf } from './typed-kinds';
import type { Resource } from './types';

const overrides = lazy(() => require('./overrides') as typeof import('./overrides'));

export function toResource(unit: Unit, lowering: Lowering): Resource {
  if (unit.type === 'release') return helmRelease(unit, lowering);
  if (unit.type === 'secret' || isKind(unit.object, '', 'Secret')) return secret(unit, lowering);
  if (unit.implied) return impliedNamespace(unit.object);

  const typed = typedKindOf(unit.object);
  if (!typed) return carried(unit, lowering);
  const { attributes, unsupported } = translate(unit.object, typed, lowering.expressions);
  if (unsupported.length === 0) return typedResource(typed.type, unit, attributes);
  lowering.expressions.report({
    severity: 'warning',
    message: `${typed.type} cannot express ${unsupported.join(', ')}, so ${titleOf(unit.object)} is applied through Helm.`,
    fix: 'Check the spelling, or remove that to get the typed resource.',
  });
  return carried(unit, lowering);
}

function typedResource(
  type: string,
  { object, keep }: ObjectUnit | SecretUnit,
  attributes: Resource['attributes'],
): Resource {
  const { namespace, name } = object.metadata;
  const guarded = isKind(object, '', 'Namespace') ? keep : undefined;
  return {
    type,
    nameParts: [namespace, name],
    title: titleOf(object),
    identity: identityOf(object),
    adoption: type === SECRET.type ? undefined : (address) => adoptionByImport(object, address),
    attributes,
    keep,
    guarded,
  };
}

function helmRelease(unit: ReleaseUnit, { plan, expressions }: Lowering): Resource {
  const { release } = unit;
  if (unit.destination !== LOCAL) {
    expressions.report({
      message: `its destination is "${unit.destination}", but Terraform deploys only to the cluster of its providers.`,
      fix: 'Remove `destination`, and put the addon in a stack for that cluster.',
    });
  }
  // Argo CD names an OCI chart by its whole URL and the path ".".
  const [, registry, name] = (release.path === '.' && /^(oci:\/\/.+)\/([^/]+)\/?$/.exec(release.repoUrl)) || [];
  if ((release.path !== undefined && !name) || release.plugin) {
    expressions.report({
      message: `only Argo CD can install a chart ${release.plugin ? 'through a `plugin`' : 'from a Git `path`'}.`,
      fix: 'Publish the chart to a Helm repository or an OCI registry and give `chart`, or use a GitOps target.',
    });
  }
  const isLocal = release.chart !== undefined && LOCAL_FOLDER.test(release.repoUrl);
  const localChart = isLocal ? readLocalChart(release, expressions.report) : undefined;
  const version = localChart?.version ?? release.version;
  // `keelson lock` has to see the range, in order to resolve it.
  if (
    !isExact(version) &&
    !isDeferred(version) &&
    release.path === undefined &&
    !isLocal &&
    !process.env[IGNORE_LOCK_VARIABLE]
  ) {
    expressions.report({
      check: 'chart-version',
      message: `\`version\` is the range "${version}", and the Helm provider fails when it finds another version than the one planned.`,
      fix: 'Run `keelson lock`, which resolves the range, or give one version.',
    });
  }
  // Terraform does not notice a change to a chart's files, so the release gets their digest as its description.
  const source = localChart
    ? { chart: expressions.attribute(copyOf(localChart)), description: localChart.digest }
    : {
        repository: repository({ ...release, repoUrl: registry ?? release.repoUrl }, expressions),
        chart: name ? expressions.attribute(name) : release.chart,
      };
  const values = plan.valuesOf(unit);
  const hasSecrets = release.layers.some(({ content }) => content.placeholders.length > 0);
  const { plain, settings } = hasSecrets ? splitSecrets(values, expressions) : { plain: values, settings: [] };
  const attributes = {
    name: release.releaseName,
    namespace: release.namespace,
    ...source,
    version: expressions.attribute(version),
    ...(plan.leavesNamespaceTo(unit) && { create_namespace: true }),
    ...helmSettings(release, expressions.report),
    ...(!isLocal && loginArguments(release, plan, expressions)),
    ...(release.objectPatches && { postrender: expressions.attribute(postRenderer(release.objectPatches)) }),
    values: [expressions.yaml(plain)],
    ...(settings.length > 0 && { set_wo: settingBlocks(settings) }),
  };
  return {
    type: 'helm_release',
    nameParts: [release.name],
    title: `the release ${release.namespace}/${release.releaseName}`,
    identity: `release ${release.namespace}/${release.releaseName}`,
    releaseName: release.releaseName,
    version: expressions.text(version),
    localChart,
    secretSettings: unlessEmpty(settings),
    keep: release.holdsData,
    guarded: release.holdsData,
    attributes: release.patches ? overrides().withOverrides(attributes, release.patches, expressions) : attributes,
  };
}

function helmSettings(release: Release, report: Report): Record<string, unknown> {
  const { timeout, maxHistory } = release.helm ?? {};
  const [atomic, wait] = [isAtomic(release), helmWaitsFor(release)];
  if (atomic && (release.holdsData || release.adopt)) {
    report({
      message: `it ${release.adopt ? 'is adopted' : 'holds data'}, and with \`atomic\` Helm would delete its objects after a failed first install.`,
      fix: 'Set `helm: { atomic: false }`, and remove `atomic` from the `overrides` of the addon and its target.',
    });
  }
  return {
    // A failed first install is missing from state, and would block the retry. `atomic` removes it, and `replace` takes
    // its place.
    ...(atomic ? { atomic } : { wait, ...((wait || !release.holdsData) && { replace: true }) }),
    ...(release.adopt && { upgrade_install: true, take_ownership: true }),
    ...(timeout !== undefined && { timeout }),
    // The provider has a limit of its own, of 20 minutes. It allows for the wait, the hooks and a rollback.
    ...(timeout !== undefined &&
      timeout > 300 && { timeouts: { create: `${timeout * 4}s`, update: `${timeout * 4}s` } }),
    ...(maxHistory !== undefined && { max_history: maxHistory }),
    ...(release.skipCrds && { skip_crds: true }),
  };
}

/** If the mirror is a Terraform variable, it may be empty, and then the chart's own repository is used. */
function repository({ repoUrl, mirror }: Release, expressions: Expressions): unknown {
  if (!mirror || !isDeferred(mirror)) return expressions.attribute(mirror ?? repoUrl);
  const choices = [mirror, repoUrl].map((url) => expressions.stored(new Deferred(url)));
  return interpolate(`coalesce(${choices.join(', ')})`);
}

function secret(unit: SecretUnit | ObjectUnit, { expressions }: Lowering): Resource {
  const { data, stringData, ...rest } = unit.object;
  const { attributes, unsupported } = translate(rest as KubeObject, SECRET, expressions);
  if (unsupported.length > 0) {
    expressions.report({
      message: `${SECRET.type} cannot express ${unsupported.join(', ')}, and only that resource keeps a Secret out of state.`,
      fix: 'Check the spelling, or remove it.',
    });
  }

  const writeOnly = (attribute: string, map: string): void => {
    attributes[`${attribute}_wo`] = interpolate(map);
    // Terraform cannot compare a write-only value. A few bits of its hash tell it when to write a new one.
    attributes[`${attribute}_wo_revision`] = interpolate(`parseint(substr(sha256(jsonencode(${map})), 0, 7), 16) + 1`);
  };
  if (unit.type === 'secret')
    writeOnly('data', objectOf(Object.entries(unit.data).map(([key, text]) => [key, expressions.text(text)])));
  const holdsAny = (map: unknown): map is Tree => Boolean(map) && !(isMap(map) && Object.keys(map).length === 0);
  if (holdsAny(stringData)) writeOnly('data', expressions.expression(stringData));
  if (holdsAny(data)) writeOnly('binary_data', expressions.expression(data));
  return typedResource(SECRET.type, unit, attributes);
}
