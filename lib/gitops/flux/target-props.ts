import { TARGET_FIELDS } from '../../core/constructs/target';
import { PATCH } from '../../core/model/installer-settings';
import type { Delivery } from '../../core/model/release';
import { DELIVERY_FIELDS } from '../../core/model/release-shapes';
import type { TargetProps } from '../../core/model/target';
import { flag, labelName, listOf, object, objectName, oneOf, required, text } from '../../core/validation/shapes';
import { FLUX_NAMESPACE } from '../../kubernetes/flux';
import { SECRET_STORE, type SecretStore } from '../external-secret';
import { GIT_URL, REPOSITORY_FIELDS, type GitRepository } from '../repository';

export interface FluxTargetProps extends TargetProps, Pick<Delivery, 'destination' | 'ignoreDifferences'> {
  /**
   * Where the output folder is committed. With `url`, a chart or a folder from that repository and revision comes through
   * Flux's own `source`.
   */
  readonly repository: Omit<GitRepository, 'url'> & { readonly url?: string };
  /**
   * The object from which Flux reads that repository.
   * @default the GitRepository `flux-system`, which `flux bootstrap` makes
   */
  readonly source?: { readonly kind?: 'GitRepository' | 'OCIRepository' | 'Bucket'; readonly name: string };
  /**
   * The namespace of `source`, and of the target's Kustomizations.
   * @default 'flux-system'
   */
  readonly fluxNamespace?: string;
  /**
   * The External Secrets store that holds every `SecretRef`. Without one, you create the Secrets yourself.
   * @default the `store` of the target's `ExternalSecrets`
   */
  readonly secretStore?: SecretStore;
  /**
   * The Secret in `fluxNamespace` with the key for what SOPS has encrypted.
   * @default the key or the cloud identity of Flux's controller
   */
  readonly sopsSecret?: string;
  /**
   * Objects in `fluxNamespace` that hold variables. Flux replaces `${NAME}` only in the addons and the objects that have
   * the annotation `kustomize.toolkit.fluxcd.io/substitute: enabled`.
   */
  readonly substituteFrom?: readonly {
    readonly kind: 'Secret' | 'ConfigMap';
    readonly name: string;
    readonly optional?: boolean;
  }[];
  /** A merge patch on each of the target's Kustomizations, such as `{ spec: { interval: '1h' } }`. */
  readonly stageOverrides?: Readonly<Record<string, unknown>>;
}

/** @internal */
export const FLUX_PROPS = object<FluxTargetProps>({
  ...TARGET_FIELDS,
  destination: DELIVERY_FIELDS.destination,
  ignoreDifferences: DELIVERY_FIELDS.ignoreDifferences,
  repository: required(object<GitRepository>({ ...REPOSITORY_FIELDS, url: text(GIT_URL), revision: text() })),
  source: object<NonNullable<FluxTargetProps['source']>>({
    kind: oneOf('GitRepository', 'OCIRepository', 'Bucket'),
    name: required(objectName),
  }),
  fluxNamespace: labelName,
  secretStore: SECRET_STORE,
  sopsSecret: objectName,
  substituteFrom: listOf(
    object({ kind: required(oneOf('Secret', 'ConfigMap')), name: required(objectName), optional: flag }),
  ),
  stageOverrides: PATCH,
});

/** @internal */
export function fluxNamespaceOf({ fluxNamespace = FLUX_NAMESPACE }: FluxTargetProps): string {
  return fluxNamespace;
}

/** @internal */
export function ownSource({ source }: FluxTargetProps): { kind: string; name: string } {
  return { kind: source?.kind ?? 'GitRepository', name: source?.name ?? FLUX_NAMESPACE };
}
