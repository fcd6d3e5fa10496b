// Reads the output of a FluxTarget as Flux does.
import type { App } from 'cdk8s';
import { posix } from 'node:path';
import { parse } from 'yaml';
import type { FluxTarget } from '../../lib/gitops';
import { messages, readTree, type Loose } from '.';

export const titleOf = ({ kind, metadata }: Loose): string => `${kind} ${metadata.name}`;

export function fluxOutput(target: FluxTarget) {
  const app = target.node.root as App;
  app.synth();
  const files = readTree(app.outdir);
  const stages: Loose[] = Object.keys(files).flatMap((path) => (path.startsWith('prod/') ? parse(files[path]!) : []));
  /** The objects of a stage's own folder. */
  const objectsOf = (stage: Loose): Loose[] => {
    const folder = posix.relative('clusters', stage.spec.path);
    const { resources } = parse(files[`${folder}/kustomization.yaml`]!) as { resources: string[] };
    return resources.filter((name) => !name.startsWith('../')).map((name) => parse(files[`${folder}/${name}`]!));
  };
  const placed = stages.flatMap((stage) => objectsOf(stage).map((object) => ({ stage, object })));
  const entry = (title: string) => {
    const found = placed.find(({ object }) => titleOf(object) === title);
    if (!found) throw new Error(`No ${title} among ${placed.map(({ object }) => titleOf(object)).join(', ')}`);
    return found;
  };
  const earlier = (stage: Loose): Loose[] =>
    (stage.spec.dependsOn ?? []).flatMap(({ name }: Loose) => {
      const other = stages.find(({ metadata }) => metadata.name === name);
      return [other, ...earlier(other)];
    });
  return {
    files,
    stages,
    objects: placed.map(({ object }) => object),
    find: (title: string): Loose => entry(title).object,
    stageOf: (title: string): Loose => entry(title).stage,
    /** The stages that are ready before the object is applied. */
    stagesBefore: (title: string): Loose[] => earlier(entry(title).stage),
    warnings: messages(target, 'warning'),
  };
}
