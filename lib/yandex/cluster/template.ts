import type { Construct } from 'constructs';
import { isDeferred, PlainObject, targetOf, type PlainObjectBody, type Problem } from '../../extend';
import { shortHash } from '../../kubernetes/names';
import { compareText, getPath, isMap } from '../../values/json';
import type { NodeGroupProps, YandexSubnet } from './cluster-props';
import { asInteger, toMachineSpec } from './machine';

export const CLUSTER_API = 'cluster.x-k8s.io/v1beta1';
export const INFRASTRUCTURE_API = 'infrastructure.cluster.x-k8s.io/v1alpha1';
export const CLUSTER_NAME_LABEL = 'cluster.x-k8s.io/cluster-name';

const API_VERSIONS = {
  YandexMachineTemplate: INFRASTRUCTURE_API,
  KubeadmConfigTemplate: 'bootstrap.cluster.x-k8s.io/v1beta1',
};

// The provider's webhook leaves room for the six characters that a machine's name adds.
const MAX_NAME = 57;
const HASH_LENGTH = 8;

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
    const { kind, name, namespace, spec } = props;
    const body = (): PlainObjectBody => ({ spec: { template: { spec } } });
    // One of this name may still be there from an earlier deploy, and it has the same content.
    super(scope, id, { apiVersion: API_VERSIONS[kind], kind, name, namespace, linger: true, adopt: true, body });
    this.content = props;
  }

  /** Read this at synthesis, so that the hash in the name includes any JSON patch. */
  get ref(): { apiVersion: string; kind: string; name: string } {
    return { apiVersion: this.apiVersion, kind: this.kind, name: this.nameFor(getPath(super.toJson(), 'spec')) };
  }

  override toJson(): object {
    const object = super.toJson() as { metadata: object; spec: unknown };
    const metadata = { ...object.metadata, name: this.nameFor(object.spec) };
    return { ...object, metadata, spec: this.kind === 'YandexMachineTemplate' ? readable(object.spec) : object.spec };
  }

  nameProblems(shorten: string): Problem[] {
    const given = this.nameFor({ template: { spec: this.content.spec } });
    const name = isDeferred(given) ? `${this.content.name}-${'x'.repeat(HASH_LENGTH)}` : given;
    if (name.length <= MAX_NAME) return [];
    const message = `the name is too long: its machine template, ${name}, has ${name.length} characters, and the provider takes at most ${MAX_NAME}.`;
    return [{ message, fix: `Shorten ${shorten} by ${name.length - MAX_NAME}.` }];
  }

  private nameFor(spec: unknown): string {
    const { name, original } = this.content;
    const content = canonical(spec);
    if (original && content === canonical({ template: { spec: original } })) return name;
    const hash = (isDeferred(content) && targetOf(this)?._profile.hashTokens) || shortHash;
    return `${name}-${hash(content, HASH_LENGTH)}`;
  }
}

/** Rewrites the sizes that the provider cannot read. The name's hash is of the sizes as they were given. */
function readable(value: unknown): unknown {
  if (!isMap(value)) return value;
  const isSize = (key: string, item: unknown): item is string =>
    /^(memory|size)$/.test(key) && typeof item === 'string';
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, isSize(key, item) ? asInteger(item) : readable(item)]),
  );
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
