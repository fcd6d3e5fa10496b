// What the templates in a chart's archive can read, with those of its subcharts.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { isFolder } from '../../charts/folder-build';
import { templateInputs, type TemplateInputs } from '../../charts/template-inputs';
import { unlessThrows } from '../../values/catch-error';
import { withReadErrors } from '../files';
import { unpack } from './read';

const PACKED_SUBCHART = /(^|\/)charts\/[^/]+\.tgz$/;
const NEVER_A_TEMPLATE = /(^|\/)(README\.md[^/]*|CHANGELOG\.md|values\.schema\.json)$/i;

export function archiveInputs(archive: string): TemplateInputs {
  const files = withReadErrors(archive, () => textsIn(readFileSync(archive), ''));
  // The objects of a folder are printed as they are.
  const inputs = templateInputs(files.filter(([path]) => !isFolder(path.split('/')[0] ?? '')));
  // Helm itself compares the cluster's version with the one that the chart asks for.
  const isCompared = files.some(([path, text]) => path.endsWith('/Chart.yaml') && text.includes('kubeVersion'));
  return { ...inputs, kubeVersion: inputs.kubeVersion || isCompared };
}

/** The paths start with the chart's name, as in Helm's output. */
function textsIn(archive: Buffer, parent: string): [path: string, text: string][] {
  const files = unpack(archive);
  const name = /^name:\s*["']?([\w.-]+)/m.exec(files.get('Chart.yaml')?.().toString() ?? '')?.[1] ?? 'chart';
  return [...files].flatMap(([inner, read]): [string, string][] => {
    const path = posix.join(parent, name, inner);
    // Helm says what is wrong with a damaged subchart.
    if (PACKED_SUBCHART.test(inner)) return unlessThrows(() => textsIn(read(), posix.dirname(path))) ?? [];
    const bytes = NEVER_A_TEMPLATE.test(inner) ? undefined : read();
    return bytes && (bytes.includes('{{') || inner === 'Chart.yaml') ? [[path, bytes.toString()]] : [];
  });
}
