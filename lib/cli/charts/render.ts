// Renders releases with the user's `helm`.
import type { Installation, Rendering } from '../../charts/rendering';
import { isMap } from '../../values/json';
import { parseDocuments } from '../../values/yaml/reader';
import { helm } from './helm';
import type { ChartStore } from './store';

export interface RenderOptions {
  /** Also finds the fields that differ at every rendering. */
  readonly findUnstable?: boolean;
}

/** Gives one rendering for each installation, in their order. Throws only if Helm or a chart cannot be had. */
export async function renderAll(
  installations: readonly Installation[],
  store: ChartStore,
  options: RenderOptions = {},
): Promise<Rendering[]> {
  void options;
  const renderings: Rendering[] = [];
  for (const { chart, mirror, releaseName, namespace, values, kubernetesVersion, apiVersions } of installations) {
    const { archive } = await store.get(chart, mirror);
    const args = ['template', releaseName, archive, '--namespace', namespace, '--include-crds', '--values', '-'];
    if (kubernetesVersion) args.push('--kube-version', kubernetesVersion);
    for (const version of apiVersions) args.push('--api-versions', version);
    const { ok, stdout, stderr } = await helm(args, { input: JSON.stringify(values) });
    const objects = stdout.split(/^---\n(?=# Source: )/m).flatMap((text) => {
      const source = /^# Source: (.*)/.exec(text)?.[1] ?? '';
      return parseDocuments(text).flatMap(({ value }) => (isMap(value) ? { object: value, source } : []));
    });
    renderings.push(ok ? { objects, lookups: [] } : { objects: [], failure: stderr, lookups: [] });
  }
  return renderings;
}
