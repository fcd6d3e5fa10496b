// kubernetes_manifest needs its CRD at plan time. A local chart that prints its values does not, so it can apply a
// custom resource in the same run as its CRD.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Relative to the stack's folder, so that moving the project plans no change. */
export const CARRIER_CHART = './keelson-object';

/** Terraform sees a change to the chart only through its version. */
export const CARRIER_VERSION = '1.0.0';

export function writeCarrierChart(stackFolder: string): void {
  const folder = join(stackFolder, CARRIER_CHART);
  mkdirSync(join(folder, 'templates'), { recursive: true });
  writeFileSync(join(folder, 'Chart.yaml'), `apiVersion: v2\nname: keelson-object\nversion: ${CARRIER_VERSION}\n`);
  // Helm trims a document, and without the comment that would take the last newline from a final block of text.
  writeFileSync(join(folder, 'templates/object.yaml'), '{{- with .Values.manifest }}\n{{ . }}# end\n{{- end }}\n');
}

/** The manifest travels as text, so that Helm neither drops its nulls nor rounds its numbers. */
export function carrierValues(manifestYaml: string): string {
  return `manifest: |\n${manifestYaml.replace(/^(?=.)/gm, '  ')}`;
}
