import { sourcesOf } from '../../../operator/application';
import { listAt, mapAt, textAt, textsIn, type JsonMap } from '../../../values/json';
import { mostCommon } from '../settings';
import { pathIn, repositoryKey, type Repository } from './repository';

/** A checkout may be a fork or have no remote, so its address is the one whose paths it has. */
export function ownRepository(objects: readonly JsonMap[], { files, folders }: Repository): string | undefined {
  const exists = (path: string): boolean => path !== '.' && (files.has(path) || folders.has(path));
  const urls: string[] = [];
  const visit = (value: JsonMap): void => {
    const sources = sourcesOf(value);
    const valueFiles = sources.flatMap((source) => textsIn(mapAt(source, 'helm').valueFiles));
    const git = mapAt(value, 'git');
    for (const source of [...sources, git]) {
      const prefix = `$${textAt(source, 'ref')}/`;
      const paths = [
        textAt(source, 'path'),
        ...valueFiles.flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : [])),
        ...[...listAt(source, 'directories'), ...listAt(source, 'files')].map((entry) => textAt(entry, 'path')),
      ];
      // A pattern or a template counts by the folder that it starts with.
      if (paths.some((path) => exists(pathIn('.', path.replace(/[^/]*[*{].*/s, '')))))
        urls.push(textAt(source, 'repoURL'));
    }
    for (const inner of [...listAt(value, 'generators'), value.matrix, value.merge, mapAt(value, 'template').spec])
      if (inner) visit(mapAt(inner));
  };
  for (const object of objects) visit(mapAt(object, 'spec'));
  return mostCommon(urls.map(repositoryKey));
}
