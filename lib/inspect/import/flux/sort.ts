// Decides what becomes of each object of a cluster: an addon, an object of the app, or nothing, so that it stays where it is.
import { isFlux, PRUNE, takesVariables } from '../../../kubernetes/flux';
import { BUILT_IN_NAMESPACES } from '../../../kubernetes/kinds';
import { isEncrypted, staysEncrypted } from '../../../kubernetes/sops';
import { listAt, mapAt, same, textAt, without, type JsonMap } from '../../../values/json';
import { fluxKey, isSource, keyOfObject, keyOfRef, readRelease } from '../../flux-releases';
import { identityKey } from '../../identity';
import { objectsIn, type Repository } from '../checkout/repository';
import { mayHoldSecret } from '../inline-secrets';
import { demandPlain, toItem } from '../objects';
import { attempt, Refusal, refuse } from '../refusal';
import { holdsSecretData } from '../secrets';
import { readAddon, type FluxAddon } from './addons';
import { isFluxItself, type Applied, type FluxCluster, type Node } from './clusters';
import { NAME_HASH } from './build';
import { sharedHolders, sharedSopsSecret, sopsSecretOf } from './shared-settings';

export type Fate =
  | { readonly is: 'addon'; readonly addon: FluxAddon }
  /** `why` is set for a HelmRelease. */
  | { readonly is: 'object'; readonly why?: string }
  /** The app reads its file, which SOPS has encrypted. */
  | { readonly is: 'file' }
  /** Its Kustomization goes on applying it. */
  | { readonly is: 'left'; readonly why: string }
  /** An addon or a group takes its place, or it is Flux's own. */
  | { readonly is: 'gone' };

export function sortObjects(cluster: FluxCluster, repository: Repository): Map<Applied, Fate> {
  const all = cluster.nodes.flatMap(({ objects }) => objects);
  const byKey = new Map(all.toReversed().map(({ object }) => [keyOfObject(object), object]));
  const nodeOf = new Map(cluster.nodes.map((node) => [node.own, node]));
  const first = new Map<string, JsonMap>();
  const releases = new Set<string>();
  const [holders, sopsSecret] = [sharedHolders(cluster), sharedSopsSecret(cluster)];

  const fateOf = (applied: Applied, node: Node): Fate => {
    const { object, file, problem } = applied;
    const earlier = first.get(identityKey(object));
    if (earlier)
      return same(earlier, object) ? { is: 'gone' } : refuse('another Kustomization has an object of its name');
    first.set(identityKey(object), object);
    if (nodeOf.has(applied) || isFluxItself(applied, cluster)) return { is: 'gone' };
    if (problem) refuse(problem);
    if (isFlux(object, 'Kustomization')) refuse('Flux starts with it');
    if (takesVariables(object) && !same(node.variables?.holders, holders))
      refuse(`its variables do not come from the objects in ${cluster.namespace} that the target reads`);
    if (isEncrypted(object) && !staysEncrypted(object)) {
      const [written, other] = objectsIn(repository, repository.files.has(file) ? [file] : []);
      const placed = written && {
        ...written.object,
        metadata: { namespace: textAt(object, 'metadata', 'namespace'), ...mapAt(written.object, 'metadata') },
      };
      const isChanged = !isSameCiphertext(placed, object) || JSON.stringify(object).includes('${');
      if (!node.own || other || isChanged) refuse('SOPS has encrypted it');
      if (sopsSecretOf(node) !== sopsSecret) refuse('SOPS has encrypted it with another key than the others');
      if (holdsSecretData(toItem(object).object)) refuse('it holds a secret');
      return { is: 'file' };
    }
    let why: string | undefined;
    if (isFlux(object, 'HelmRelease')) {
      if (mayHoldSecret(listAt(object, 'spec', 'postRenderers'))) refuse('its patches may hold a secret');
      const addon = attempt(() => readAddon(object, { repository, cluster, byKey }));
      const release = addon instanceof Refusal ? '' : `${addon.props.namespace}/${addon.props.releaseName}`;
      if (!(addon instanceof Refusal) && !releases.has(release)) {
        releases.add(release);
        return { is: 'addon', addon };
      }
      why = addon instanceof Refusal ? addon.message : 'another addon installs the same Helm release';
      if (mayHoldSecret(mapAt(object, 'spec', 'values'))) refuse(`${why}, and it may hold a secret`);
    }
    const item = toItem(object);
    if (item.losses.length > 0 || holdsSecretData(item.object)) refuse('it holds a secret');
    if (
      object.kind === 'Namespace' &&
      [...BUILT_IN_NAMESPACES, cluster.namespace].includes(item.object.metadata.name)
    ) {
      const settings = ['labels', 'annotations'].flatMap((key) =>
        Object.keys(without(mapAt(object, 'metadata', key), PRUNE)),
      );
      return settings.length === 0 ? { is: 'gone' } : refuse('a target never emits that namespace');
    }
    demandPlain(item.object);
    return { is: 'object', why };
  };
  const fates = new Map<Applied, Fate>();
  for (const node of cluster.nodes) {
    for (const applied of node.objects) {
      const fate = attempt(() => fateOf(applied, node));
      fates.set(applied, fate instanceof Refusal ? { is: 'left', why: fate.message } : fate);
    }
  }
  dropReplaced(fates, byKey, cluster);
  for (const node of cluster.nodes) leaveGenerated(node, fates);
  return fates;
}

/** kustomize writes the time in `sops.lastmodified` in its own way. */
function isSameCiphertext(a: JsonMap | undefined, b: JsonMap): boolean {
  return a !== undefined && same(without(a, 'sops'), without(b, 'sops'));
}

/** kustomize puts a generated name into the objects that refer to it only if it builds them together. */
function leaveGenerated({ objects }: Node, fates: Map<Applied, Fate>): void {
  const left = JSON.stringify(objects.flatMap((each) => (fates.get(each)?.is === 'left' ? [each.object] : [])));
  for (const each of objects) {
    const name = textAt(each.object, 'metadata', 'name');
    if (NAME_HASH.test(name) && left.includes(name) && fates.get(each)?.is !== 'left')
      fates.set(each, { is: 'left', why: 'an object that stays refers to it' });
  }
}

/** Drops the sources and the ConfigMaps of values that only addons use. An addon's own source must not clash with another. */
function dropReplaced(fates: Map<Applied, Fate>, byKey: ReadonlyMap<string, JsonMap>, cluster: FluxCluster): void {
  const addons = [...fates].flatMap(([applied, fate]) => (fate.is === 'addon' ? { applied, ...fate.addon } : []));
  const replaced = new Set(addons.flatMap(({ sourceKey, layers }) => [sourceKey, ...layers.map(([key]) => key)]));
  replaced.delete(fluxKey(cluster.source.kind, cluster.namespace, cluster.source.name));
  for (const [{ object }, fate] of fates) {
    const valuesFrom = listAt(fate.is === 'addon' ? fate.addon.rest : mapAt(object, 'spec'), 'valuesFrom');
    for (const ref of [mapAt(object, 'spec', 'sourceRef'), ...valuesFrom])
      replaced.delete(keyOfRef(object, mapAt(ref)));
    if (fate.is !== 'addon' && isFlux(object, 'HelmRelease')) replaced.delete(readRelease(object, byKey).sourceKey);
  }
  const remaining = new Set<string>();
  for (const { object } of fates.keys())
    if (isSource(object) && !replaced.has(keyOfObject(object))) remaining.add(keyOfObject(object));
  for (const { applied, props } of addons) {
    const kind = String(props.repoUrl).startsWith('oci://')
      ? 'OCIRepository'
      : props.path
        ? 'GitRepository'
        : 'HelmRepository';
    const own = keyOfObject({ ...applied.object, kind });
    if (!remaining.has(own)) continue;
    fates.set(applied, { is: 'object', why: `its source would be ${own}, which others use` });
    return dropReplaced(fates, byKey, cluster);
  }
  for (const applied of fates.keys()) if (replaced.has(keyOfObject(applied.object))) fates.set(applied, { is: 'gone' });
}
