// Turns the clusters of a Flux checkout into the source of an app.
import type { CheckName } from '../../../core/validation/checks';
import { isFlux } from '../../../kubernetes/flux';
import { keyOfObject, readRelease } from '../../flux-releases';
import type { Checkout } from '../checkout';
import { objectsIn, type Repository } from '../checkout/repository';
import { statement } from '../code';
import type { Imported } from '../index';
import { Program, type ImportOptions } from '../program';
import { assembleParts, type Part } from '../split';
import type { FluxCluster } from './clusters';
import { ClusterWriter } from './write';

export function importClusters(
  clusters: readonly FluxCluster[],
  repository: Repository,
  options: ImportOptions,
  skipChecks: readonly CheckName[] = [],
): Imported {
  const program = new Program(options);
  for (const check of skipChecks) program.skipChecks.add(check);
  const app: Part = { text: statement(program.use('new GitOpsApp'), 'app'), defines: 'app', place: 'shared' };
  const parts = clusters.flatMap((cluster) =>
    new ClusterWriter(program, cluster, repository, clusters.length > 1).write(),
  );
  return { code: assembleParts(program, [app, ...parts]), files: program.files, notes: program.notes };
}

/** Says what the app is made from, and which HelmReleases of the checkout are not in it. */
export function notesOn(clusters: readonly FluxCluster[], repository: Repository): Checkout['notes'] {
  const reached = new Set(clusters.flatMap(({ nodes }) => nodes.flatMap(({ files = [] }) => files)));
  const others = [...repository.files].filter(
    (file) => !reached.has(file) && !/(^|\/)\./.test(file) && repository.read(file).includes('HelmRelease'),
  );
  const unreached = objectsIn(repository, others).filter(
    ({ object }) => isFlux(object, 'HelmRelease') && readRelease(object, new Map()).sourceKey.split('/')[1],
  );
  return [
    ...clusters.map(({ folder }) => ({
      file: folder,
      message:
        'Flux starts here. Before the output replaces this folder, follow "Switch over" in the guide "Move in with Flux", or Flux uninstalls everything.',
    })),
    ...clusters.flatMap(({ folder, nodes }) =>
      [...new Set(nodes.flatMap(({ variables }) => variables?.doubt ?? []))].map((message) => ({
        file: folder,
        message,
      })),
    ),
    ...unreached.map(({ object, file, line }) => ({
      file,
      line,
      message: `${keyOfObject(object).replace(' /', ' ')} is in no Kustomization that was read, and is left out.`,
    })),
  ];
}
