// The Secrets that Flux itself reads: values, logins and variables. They join the plan before it is put in order.
import { repositoryOf } from '../../core/fleet/hub';
import { loginName, type Draft, type Login } from '../../core/model/draft';
import type { Release } from '../../core/model/release';
import { LOCAL, type ReleaseUnit, type SecretUnit, type Unit } from '../../core/model/units';
import { secretPathsIn, SecretValue, wholeSecretPaths } from '../../core/tokens/secret-value';
import type { Problem } from '../../core/validation/findings';
import { takesVariables } from '../../kubernetes/flux';
import { titleOf } from '../../kubernetes/kinds';
import { remember } from '../../values/collections';
import { formatPath, nested, valueAt, type Json, type TreeMap } from '../../values/json';
import { mergeAll } from '../../values/merge';
import { toBeCreated } from '../external-secret';
import { nameOf, type ObjectName } from './objects';
import { fluxNamespaceOf, type FluxTargetProps } from './target-props';

const VALUES_KEY = 'values.yaml';
/** Makes Flux upgrade a release as soon as the Secret changes. */
const WATCHED = { 'reconcile.fluxcd.io/watch': 'Enabled' };

/** The addon whose values a Secret holds. */
const ADDON_OF = new WeakMap<Unit, ReleaseUnit>();

export function addonOf(unit: Unit): ReleaseUnit | undefined {
  return ADDON_OF.get(unit);
}

function valuesSecretName({ name }: ObjectName): string {
  return `${name}-secret-values`;
}

export function loginFor(release: Release, logins: readonly Login[]): Login | undefined {
  const url = `${repositoryOf(release)}/${release.chart ?? ''}/`;
  const matching = logins.filter((login) => url.startsWith(`${login.url}/`));
  return matching.sort((a, b) => b.url.length - a.url.length)[0];
}

export function addSecrets(draft: Draft, settings: FluxTargetProps): void {
  const add = (
    unit: Pick<SecretUnit, 'construct' | 'data' | 'isJson' | 'keep'>,
    metadata: object,
    type = 'Opaque',
  ): SecretUnit => {
    const object = { apiVersion: 'v1', kind: 'Secret', metadata, type } as SecretUnit['object'];
    const secret: SecretUnit = { ...unit, type: 'secret', destination: LOCAL, after: [], object };
    // In front, so that a search for an addon's unit by its construct ends with the release.
    draft.units.unshift(secret);
    return secret;
  };
  const logins = new Map<string, SecretUnit>();
  for (const unit of draft.units.filter((each) => each.type === 'release')) {
    const { construct, release } = unit;
    const own = nameOf(unit, settings);
    const { namespace } = own;
    if (release.layers.some(({ content }) => content.placeholders.some(([, each]) => each instanceof SecretValue))) {
      // Its content follows from the final values, which are not known yet.
      const content = { construct, data: { [VALUES_KEY]: '{}' }, isJson: true, keep: release.holdsData };
      const secret = add(content, { name: valuesSecretName(own), namespace, labels: WATCHED });
      ADDON_OF.set(secret, unit);
      unit.after.push(secret);
    }
    const login = loginFor(release, draft.logins);
    if (!login) continue;
    // A source reads Secrets only in its own namespace.
    const to = remember(logins, `${namespace} ${login.url}`, () => {
      const { construct: owner, url, username, password } = login;
      const metadata = { name: loginName(login), namespace };
      if (!url.startsWith('oci://')) return add({ construct: owner, data: { username, password } }, metadata);
      const data = {
        '.dockerconfigjson': JSON.stringify({ auths: { [url.split('/')[2] ?? '']: { username, password } } }),
      };
      return add({ construct: owner, data, isJson: true }, metadata, 'kubernetes.io/dockerconfigjson');
    });
    draft.softEdges.push({ from: unit, to, inference: { why: () => 'its chart is pulled with that login' } });
  }
}

export function usesVariables(unit: Unit): boolean {
  return takesVariables(unit.type === 'release' ? unit.release : unit.object);
}

export function followVariables({ units, softEdges }: Draft, settings: FluxTargetProps): void {
  const namespace = fluxNamespaceOf(settings);
  const titles = settings.substituteFrom?.map(({ kind, name }) => titleOf({ kind, metadata: { name, namespace } }));
  if (!titles) return;
  const holders = units.filter((unit) => unit.type !== 'release' && titles.includes(titleOf(unit.object)));
  const inference = { why: () => 'Flux reads its variables from there' };
  for (const from of units.filter(usesVariables)) for (const to of holders) softEdges.push({ from, to, inference });
}

/** Returns `undefined` if the layers with secrets are off or overridden. */
export function withSecretValues(unit: SecretUnit, values: TreeMap): SecretUnit | undefined {
  const parts = wholeSecretPaths(values).map((path) => nested(path, valueAt(values as Json, path) as Json));
  if (parts.length === 0) return undefined;
  const text = JSON.stringify(mergeAll(parts), (_, value: unknown) =>
    value instanceof SecretValue ? value.token : value,
  );
  return { ...unit, data: { [VALUES_KEY]: text } };
}

export function missingValues({ object }: SecretUnit, values: TreeMap): Problem {
  const paths = wholeSecretPaths(values).map(formatPath).join(', ');
  return toBeCreated(object, `with ${VALUES_KEY}, a file of values that sets ${paths}`);
}

export function secretValuesFrom(values: TreeMap, own: ObjectName): object[] {
  return secretPathsIn(values).length > 0 ? [{ kind: 'Secret', name: valuesSecretName(own) }] : [];
}
