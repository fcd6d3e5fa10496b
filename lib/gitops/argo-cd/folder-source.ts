import { changesObjects, type FolderOptions } from '../../charts/folder-build';
import { imageText } from '../../charts/image-changes';
import { application, type Application } from '../../operator/application';
import type { AddonSpec } from '../../operator/types';
import { unlessEmpty } from '../../values/collections';

/** The Application that syncs a folder of plain YAML or a kustomization. Argo CD finds out which it is. */
export function folderApplication(name: string, spec: AddonSpec, options: FolderOptions): Application {
  const { repoURL, path, version, targetCluster: destination, targetNamespace: namespace, backend } = spec;
  const tool = changesObjects(options)
    ? { kustomize: { images: unlessEmpty(options.images?.map(imageText)), patches: unlessEmpty(options.patches) } }
    : options.recurse && { directory: { recurse: true } };
  return application({
    name,
    source: { repoURL, path, targetRevision: version, ...tool },
    destination,
    namespace,
    backend,
  });
}
