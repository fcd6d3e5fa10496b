// What Flux's objects name: their sources, each other, and the Secrets with values and logins.
import { fluxGroupOf, type FluxKind } from '../flux';
import { below, names, of } from './rows';
import type { ReferenceRow } from './types';

const qualified = (kind: FluxKind): string => `${kind}.${fluxGroupOf(kind)}`;
const SOURCES = (['GitRepository', 'HelmRepository', 'OCIRepository'] as const).map(qualified);
const DATA = ['Secret', 'ConfigMap'];
const KUBECONFIG = names('kubeConfig.secretRef.name', 'Secret');

export const FLUX_REFERENCES: readonly ReferenceRow[] = [
  ...of(
    qualified('HelmRelease'),
    ...below('spec', [
      names('chartRef.name', SOURCES),
      names('chart.spec.sourceRef.name', SOURCES),
      names('valuesFrom[].name', DATA),
      names('dependsOn[].name', qualified('HelmRelease')),
      KUBECONFIG,
    ]),
  ),
  ...of(
    qualified('Kustomization'),
    ...below('spec', [
      names('sourceRef.name', SOURCES),
      names('postBuild.substituteFrom[].name', DATA),
      names('dependsOn[].name', qualified('Kustomization')),
      KUBECONFIG,
    ]),
  ),
  ...of(SOURCES, names('spec.secretRef.name', 'Secret'), names('spec.certSecretRef.name', 'Secret')),
];
