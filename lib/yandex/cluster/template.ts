import type { Construct } from 'constructs';
import { PlainObject, type PlainObjectBody, type Problem } from '../../extend';
import { shortHash } from '../../kubernetes/names';
import { compareText, getPath, isMap } from '../../values/json';
import type { NodeGroupProps, YandexSubnet } from './cluster-props';
import { toMachineSpec } from './machine';

export const CLUSTER_API = 'cluster.x-k8s.io/v1beta1';
export const INFRASTRUCTURE_API = 'infrastructure.cluster.x-k8s.io/v1alpha1';
export const CLUSTER_NAME_LABEL = 'cluster.x-k8s.io/cluster-name';

const API_VERSIONS = {
  YandexMachineTemplate: INFRASTRUCTURE_API,
  KubeadmConfigTemplate: 'bootstrap.cluster.x-k8s.io/v1beta1',
};

// The provider's webhook leaves room for the six characters that a machine's name adds.
const MAX_NAME = 57;

interface TemplateProps {
  readonly kind: keyof typeof API_VERSIONS;
  /** The name without its hash. */
  readonly name: string;
  readonly namespace: string;
  readonly spec: object;
  /** In an adopted cluster, the spec of the existing template, whose name has no hash. */
  readonly original?: object;
}

/**
 * Cluster API replaces machines only when their template's name changes, so the name carries a hash of the content. The
 * old template is needed until the rollout ends, so it stays in the cluster when it leaves the model.
 */
export class Template extends PlainObject {
  private readonly content: TemplateProps;

  constructor(scope: Construct, id: string, props: TemplateProps) {
    const { kind, name, namespace, spec, original } = props;
    const body = (): PlainObjectBody => ({ spec: { template: { spec } } });
    const adopt = original !== undefined;
    super(scope, id, { apiVersion: API_VERSIONS[kind], kind, name, namespace, linger: true, adopt, body });
    this.content = props;
  }

  /** Read this at synthesis, so that the hash in the name includes any JSON patch. */
  get ref(): { apiVersion: string; kind: string; name: string } {
    return { apiVersion: this.apiVersion, kind: this.kind, name: this.nameFor(getPath(super.toJson(), 'spec')) };
  }

  override toJson(): object {
    const object = super.toJson() as { metadata: object; spec: unknown };
    return { ...object, metadata: { ...object.metadata, name: this.nameFor(object.spec) } };
  }

  nameProblems(shorten: string): Problem[] {
    const name = this.nameFor({ template: { spec: this.content.spec } });
    if (name.length <= MAX_NAME) return [];
    const message = `the name is too long: its machine template, ${name}, has ${name.length} characters, and the provider takes at most ${MAX_NAME}.`;
    return [{ message, fix: `Shorten ${shorten} by ${name.length - MAX_NAME}.` }];
  }

  private nameFor(spec: unknown): string {
    const { name, original } = this.content;
    const content = canonical(spec);
    return original && content === canonical({ template: { spec: original } }) ? name : `${name}-${shortHash(content)}`;
  }
}

/** JSON with sorted keys. If this result ever changes, every user's machines are replaced. */
function canonical(spec: unknown): string {
  return JSON.stringify(spec ?? null, (_, value: unknown) =>
    isMap(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value,
  );
}

export function machineSpec(
  group: NodeGroupProps & { readonly subnet?: YandexSubnet },
  cluster: { readonly subnet: YandexSubnet; readonly imageId: string },
): object {
  const { subnet = cluster.subnet, imageId = cluster.imageId } = group;
  const { bootDisk, ...shape } = toMachineSpec(group.machine);
  return {
    zoneID: subnet.zone,
    ...shape,
    bootDisk: { ...bootDisk, imageID: imageId },
    networkInterfaces: [{ subnetID: subnet.id, ...(group.publicIp && { hasPublicIP: true }) }],
  };
}
