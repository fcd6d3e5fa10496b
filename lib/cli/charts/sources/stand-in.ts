// Makes a chart that prints the objects of a folder which holds no chart, so that it is locked and rendered like one.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KUSTOMIZATION, KUSTOMIZATION_FILES, PLAIN_FOLDER } from '../../../charts/folder-build';
import { manifestsIn } from '../../../charts/plain-manifests';
import { messageOf } from '../../../values/describe';
import { toYamlStream } from '../../../values/yaml/writer';
import { complain } from '../../output';
import { digestOfFiles } from '../archives';
import { workFolder, writingToCache } from '../cache';
import { kustomize } from '../kustomize';

/**
 * Gives the chart's folder. A folder that cannot be read is locked all the same, since a plugin may render it, and its
 * chart then fails to render.
 * @param files The paths of the folder's own files.
 */
export async function standInFor(folder: string, files: readonly string[]): Promise<string> {
  const chart = workFolder();
  const write = (path: string, text: string): void =>
    writingToCache(() => {
      mkdirSync(dirname(join(chart, path)), { recursive: true });
      writeFileSync(join(chart, path), text);
    });
  const add = (name: string, read: () => string): void => {
    let action = `.Files.Get ${JSON.stringify(`objects/${name}`)}`;
    try {
      const text = read();
      if (text === '') return;
      write(`objects/${name}`, text);
    } catch (error) {
      action = `fail ${JSON.stringify(`${name}: ${messageOf(error)}`)}`;
    }
    // Helm prints nothing of a template whose name starts with "_".
    const template = `templates/${name.replace(/(^|\/)[_.]/g, '$1-')}`;
    write(template, `{{ if ${name.includes('/') ? '.Values.recurse' : 'true'} }}{{ ${action} }}{{ end }}`);
  };
  const objectsOf = (name: string, read: () => Buffer): string => toYamlStream(manifestsIn(name, read));

  const isKustomization = KUSTOMIZATION_FILES.some((name) => existsSync(join(folder, name)));
  if (isKustomization) {
    const { output, failure } = await kustomize(folder);
    if (failure !== undefined) complain('warning', `kustomize cannot build a folder: ${failure}`);
    add('kustomization.yaml', () => {
      // Its own message differs between machines, and so would the digest.
      if (failure !== undefined)
        throw new Error('It does not build. Run `kubectl kustomize` on the folder to see why.');
      return objectsOf('built.yaml', () => Buffer.from(output));
    });
  } else for (const name of files) add(name, () => objectsOf(name, () => readFileSync(join(folder, name))));

  const description = digestOfFiles(new Map(files.map((path) => [path, () => readFileSync(join(folder, path))])));
  const name = isKustomization ? KUSTOMIZATION : PLAIN_FOLDER;
  write('Chart.yaml', JSON.stringify({ apiVersion: 'v2', name, version: '0.0.0', description }));
  return chart;
}
