// Decides which construct each object becomes.
import { groupOf, isKind } from '../../kubernetes/kinds';
import { IN_CLUSTER, IN_CLUSTER_SERVER } from '../../operator/application';
import { labelKey } from '../../operator/selectors';
import { ownKind } from '../../operator/types';
import { isAuthConfigMap } from '../../rbac/binding-rules';
import { append } from '../../values/collections';
import { same } from '../../values/json';
import { bindingsClash, readGrant, type Grant } from './access';
import { readAddon, readPhase, type Release } from './addons';
import { readApplication } from './applications';
import { demandTemplates, rejectCycles, rejectStuck } from './fleet-rules';
import { namespaceOf, toItem, type Item, type Origin } from './objects';
import { attempt, Refusal, refuse } from './refusal';
import { holdsSecretData } from './secrets';
import { lacksCreateNamespaceOption, mostCommon } from './settings';
import { readValue, type Value } from './values';

export class Classification {
  readonly addons = new Map<string, Release>();
  readonly applications = new Map<string, Release>();
  /** Grouped by `labelKey`. */
  readonly values = new Map<string, Value[]>();
  readonly grants: Grant[] = [];
  readonly secrets: Item[] = [];
  /** The objects that stay plain. An object whose kind has a construct comes with the reason why it cannot use it. */
  readonly kept = new Map<Item, string | undefined>();
  /** Objects that have the same name as an earlier object, but different content. */
  readonly conflicting: Item[] = [];
  /** Objects from which a secret was removed. */
  readonly scrubbed: readonly Item[];
  private readonly namespaces: ReadonlySet<string>;
  readonly forOperator: boolean;
  /** Whether the input has an Application that the operator made, which trips the check `shared-hub`. */
  sharesHub = false;

  /** @param hasValuesFiles Whether values with a secret can go to a file. */
  constructor(entries: readonly Origin[], hasValuesFiles: boolean) {
    const all = entries.map((entry) => toItem(entry.resolved.object, entry, hasValuesFiles));
    this.scrubbed = all.filter(({ losses }) => losses.length > 0);
    const items = this.firstOfEachName(all);
    const named = (test: (item: Item) => boolean): Set<string> =>
      new Set(items.filter(test).map(({ object }) => object.metadata.name));
    this.namespaces = named(({ object }) => isKind(object, '', 'Namespace'));
    this.forOperator = items.some(({ object }) => ownKind(object));
    const addonNames = named(({ object }) => ownKind(object) === 'Addon');
    const clash = bindingsClash(items);
    for (const item of items) this.try(item, () => this.read(item, addonNames, clash));

    const reject = (release: Release, why: string): void => {
      (ownKind(release.item.object) ? this.addons : this.applications).delete(release.name);
      this.kept.set(release.item, why);
      if (release.phase) this.kept.set(release.phase.item, 'its addon is not a construct of this app');
    };
    this.rejectIncompatible(reject);
    for (const release of [...this.addons.values()]) {
      const refusal = attempt(() => demandTemplates(release, this.values));
      if (refusal) reject(release, refusal.message);
    }
    rejectCycles(this.addons, reject);
    for (const item of items.filter(({ object }) => ownKind(object) === 'AddonPhase')) {
      this.try(item, () => {
        const release =
          this.addons.get(item.object.metadata.name) ?? refuse('its addon is not a construct of this app');
        const phase = readPhase(item, release);
        demandTemplates(release, this.values, phase.rules);
        release.phase = phase;
      });
    }
    let unsettled = true;
    while (unsettled) unsettled = rejectStuck(this.addons, reject);
  }

  /** Keeps the first object of each name. Later objects with different content are added to `conflicting`. */
  private firstOfEachName(items: readonly Item[]): Item[] {
    const first = new Map<string, Item>();
    for (const item of items) {
      const { object } = item;
      // The key is JSON, because the name and the namespace are not validated yet and may have any type.
      const identity = JSON.stringify([groupOf(object), object.kind, namespaceOf(object), object.metadata.name]);
      const earlier = first.get(identity);
      if (!earlier) first.set(identity, item);
      else if (!same(earlier.object, object)) this.conflicting.push(item);
    }
    return [...first.values()];
  }

  private try(item: Item, work: () => void): void {
    const result = attempt(work);
    if (result instanceof Refusal) this.kept.set(item, result.message);
  }

  private read(item: Item, addonNames: ReadonlySet<string>, clash: boolean): void {
    const { object } = item;
    const { name } = object.metadata;
    const kind = ownKind(object);
    if (kind === 'Addon') {
      this.addons.set(name, readAddon(item));
    } else if (kind === 'AddonValue') {
      const value = readValue(item);
      append(this.values, labelKey(value.labels), value);
    } else if (isKind(object, 'argoproj.io', 'Application')) {
      this.sharesHub ||= addonNames.has(name);
      if (addonNames.has(name)) refuse('the operator makes it from the Addon of that name, so you should remove it');
      if (this.applications.has(name)) refuse('an Application in another namespace has its name');
      this.applications.set(name, readApplication(item));
    } else if (isAuthConfigMap(item.object)) {
      this.grants.push(clash ? refuse('two objects of the input define one ClusterRoleBinding') : readGrant(item));
    } else if (holdsSecretData(object)) {
      this.secrets.push(item);
    } else if (!kind) {
      this.kept.set(item, item.origin?.resolved.refusal);
    }
  }

  private rejectIncompatible(reject: (release: Release, why: string) => void): void {
    const claimed = new Set<string>();
    for (const group of [this.addons, this.applications]) {
      const hub = mostCommon([...group.values()].map(({ spec }) => spec.backend.namespace));
      for (const release of [...group.values()]) {
        const { name, props, spec } = release;
        const cluster = spec.targetCluster.replace(/\/+$/, '').replace(IN_CLUSTER_SERVER, IN_CLUSTER);
        const claim = JSON.stringify([
          cluster,
          spec.targetNamespace,
          release.folder ? [name] : (spec.releaseName ?? name),
        ]);
        if (spec.backend.namespace !== hub) reject(release, `its Argo CD is not in "${hub}", as that of the others is`);
        else if (claimed.has(claim)) reject(release, 'another addon installs the same Helm release');
        else if (
          props.destination &&
          this.namespaces.has(spec.targetNamespace) &&
          lacksCreateNamespaceOption(release)
        ) {
          reject(release, 'keelson would have Argo CD create its namespace');
        } else claimed.add(claim);
      }
    }
  }
}
