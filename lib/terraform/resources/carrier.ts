// The carrier chart is a local chart that prints the manifest in its values. Unlike kubernetes_manifest, it does not
// need a CRD at plan time, so it can apply a custom resource in the same run as its CRD.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TEMPLATES } from './carrier-templates';

/** The path is relative to the stack's folder, so that moving the project does not change the plan. */
export const CARRIER_CHART = './keelson-object';

/** Terraform sees a change to the chart only through its version. */
export const CARRIER_VERSION = '2.0.0';

/** The label and the annotations that Helm gives every object of a release, whatever the manifest says. */
export const SET_BY_HELM = new Set([
  'app.kubernetes.io/managed-by',
  'meta.helm.sh/release-name',
  'meta.helm.sh/release-namespace',
]);

export function writeCarrierChart(stackFolder: string): void {
  const folder = join(stackFolder, CARRIER_CHART);
  mkdirSync(join(folder, 'templates'), { recursive: true });
  writeFileSync(join(folder, 'Chart.yaml'), `apiVersion: v2\nname: keelson-object\nversion: ${CARRIER_VERSION}\n`);
  for (const [name, text] of Object.entries(TEMPLATES)) writeFileSync(join(folder, 'templates', name), text);
}

/** The manifest is passed as text, so that Helm neither drops its nulls nor rounds its numbers. */
export function carrierValues(manifestYaml: string): string {
  return `manifest: |\n${manifestYaml.replace(/^(?=.)/gm, '  ')}`;
}
