// Renders a chart of a checkout with the user's `helm`, from its files alone.
import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, posix } from 'node:path';
import { causeIn, objectsIn, splitDocuments } from '../charts/helm-output';
import type { ChartRequest, RenderedChart } from '../inspect/import/checkout/repository';
import { catching } from '../values/catch-error';
import { without } from '../values/json';
import { parseDocuments, parseValues, YamlError } from '../values/yaml/reader';
import { toYaml } from '../values/yaml/writer';
import { inTempFolder } from './app';
import { readText } from './files';

/** @param folder The chart's path from `root`. */
export function renderFolder(root: string, folder: string, request: ChartRequest): RenderedChart {
  const whole = template(join(root, folder), folder, request);
  if (!whole.problem?.includes('missing in charts/')) return whole;
  // Fetching the dependencies needs the network, and the chart's own templates seldom need them.
  return inTempFolder((copy) => {
    cpSync(join(root, folder), copy, { recursive: true, dereference: true });
    const metadata = join(copy, 'Chart.yaml');
    writeFileSync(metadata, toYaml(without(parseValues(readText(metadata)), 'dependencies')));
    const problem = 'its dependencies are missing. Run `helm dependency build` in it, and import again.';
    return { objects: template(copy, folder, request).objects, problem };
  });
}

function template(
  path: string,
  folder: string,
  { releaseName, namespace, values, flags }: ChartRequest,
): RenderedChart {
  const args = ['template', `--namespace=${namespace}`, '--values=-', '--include-crds', '--skip-tests', ...flags];
  const { status, stdout, stderr } = spawnSync('helm', [...args, '--', releaseName, path], {
    input: toYaml(values),
    env: { ...process.env, KUBECONFIG: devNull },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status === null) return { objects: [], problem: 'Helm is not installed. Install it, and import again.' };
  if (status !== 0) return { objects: [], problem: causeIn(stderr, values) };
  const objects = catching(YamlError)(() =>
    splitDocuments(stdout).flatMap(({ source, text }) => {
      // The source starts with the chart's name.
      const file = posix.join(folder, source.slice(source.indexOf('/') + 1));
      return parseDocuments(text).flatMap(({ value }) => objectsIn(value).map((object) => ({ object, file })));
    }),
  );
  return objects instanceof YamlError ? { objects: [], problem: objects.message } : { objects };
}
