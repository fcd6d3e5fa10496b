// What Argo CD applies for each unit, as far as references and readiness go.
import { hubNamespace, repositoryOf } from '../../core/fleet/hub';
import { LOCAL, type ObjectUnit, type SecretUnit, type Unit } from '../../core/model/units';
import { isKind, type KubeObject } from '../../kubernetes/kinds';
import { isHook, placeInSync } from '../../kubernetes/readiness/argo-cd';
import type { Placement } from '../../kubernetes/readiness/install';
import type { Member } from '../../kubernetes/references/types';
import { externalSecret } from '../external-secret';
import { needsChartFolder } from './chart-folder';
import { isRemoteObject } from './remote';
import { schedule } from './schedule';
import { hostsOf } from './shared-applications';
import type { GitOpsTargetProps } from './target-props';
import { canBePassed } from './waves';

/** The target does not create the namespace in which Argo CD runs, unless the model declares it. */
export function isArgoCdNamespace({ implied, destination, object }: ObjectUnit, settings: GitOpsTargetProps): boolean {
  return implied === true && destination === LOCAL && object.metadata.name === hubNamespace(settings);
}

/** The ExternalSecrets, and the Applications if the model has anything that they could name. */
export function outlinesOf(units: readonly Unit[], settings: GitOpsTargetProps): Member<Unit>[] {
  const canBeNamed = ({ object }: ObjectUnit | SecretUnit): boolean =>
    isKind(object, 'argoproj.io', 'AppProject') || object.metadata.namespace === hubNamespace(settings);
  const hasSettings = units.some((unit) => unit.type !== 'release' && canBeNamed(unit));
  const hosts: ReadonlyMap<Unit, Unit> = hostsOf(units);
  const members: Member<Unit>[] = [];
  for (const owner of units) {
    if (owner.type === 'secret') {
      const object = externalSecret(owner, settings.secretStore);
      if (object) members.push({ owner, cluster: owner.destination, object, data: owner.data, outline: true });
    }
    if (hasSettings && (owner.type === 'release' || isRemoteObject(owner)))
      members.push({ owner, cluster: LOCAL, object: applicationOf(owner, settings, hosts.get(owner)), outline: true });
  }
  return members;
}

function applicationOf(unit: Unit, settings: GitOpsTargetProps, host = unit): KubeObject {
  const { project = settings.project ?? 'default', metadata = {} } = host.type === 'release' ? host.release : {};
  const { annotations } = metadata;
  const repoURL =
    unit.type === 'release' && !needsChartFolder(unit.release) ? repositoryOf(unit.release) : settings.repository?.url;
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: '', namespace: hubNamespace(settings), annotations },
    spec: { project, source: { repoURL }, destination: { name: unit.destination } },
  };
}

export function placeUnits(
  units: readonly Unit[],
  hubFolder: string,
  settings: GitOpsTargetProps,
): (unit: Unit) => Placement | undefined {
  const { slotOf } = schedule(units, hubFolder);
  const objectOf = (unit: Unit): KubeObject | undefined => {
    if (unit.type === 'release') return applicationOf(unit, settings);
    if (unit.type === 'secret') return externalSecret(unit, settings.secretStore);
    // A remote hook runs in the Application of another object.
    return isArgoCdNamespace(unit, settings) || (isRemoteObject(unit) && isHook(unit.object)) ? undefined : unit.object;
  };
  return (unit) => {
    const { wave, nonBlocking } = slotOf(unit);
    const object = objectOf(unit);
    const placement = object && placeInSync(object, hubFolder, wave);
    const isPassed = object && nonBlocking && (unit.destination !== LOCAL || canBePassed(object));
    return placement && isPassed ? { wave: placement.wave } : placement;
  };
}
