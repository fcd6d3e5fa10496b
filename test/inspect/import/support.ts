import * as cdk8s from 'cdk8s';
import { transpileModule, ModuleKind, ScriptTarget } from 'typescript';
import * as keelson from '../../../lib';
import * as gitops from '../../../lib/gitops';
import { importEntries } from '../../../lib/inspect/import';
import { withoutRepository } from '../../../lib/inspect/import/checkout';
import type { Rendered } from '../../../lib/inspect/render';
import { mapValues } from '../../../lib/values/collections';
import type { JsonMap } from '../../../lib/values/json';
import type { Loose } from '../../support';

// Synthesis prints its warnings, which are not what these tests are about.
beforeEach(() => void jest.spyOn(console, 'warn').mockImplementation(() => undefined));

/** Imports the objects, and runs the code up to the point where it would write files. */
export function roundTrip(input: readonly object[]) {
  const { code, notes } = importEntries(
    withoutRepository(input.map((object) => ({ object: object as JsonMap, file: '' }))).entries,
  );
  let objects: Loose[] = [];
  class GitOpsApp extends gitops.GitOpsApp {
    override synth(): void {
      objects = this.node.children.flatMap((chart) => (chart as cdk8s.Chart).toJson());
    }
  }
  const modules: Record<string, object> = { cdk8s, keelson, 'keelson/gitops': { ...gitops, GitOpsApp } };
  const compilerOptions = { module: ModuleKind.CommonJS, target: ScriptTarget.ES2022 };
  new Function('require', 'exports', transpileModule(code, { compilerOptions }).outputText)(
    (name: string) => modules[name],
    {},
  );
  const find = (kind: string, name: string): Loose =>
    objects.find((each) => each.kind === kind && each.metadata.name === name);
  return { code, notes: notes.map(({ message }) => message), objects, find };
}

/** What must not change. A release that is not named has the name of its Application. */
export function outcome({ addons }: Rendered): unknown {
  return mapValues(addons, (entry: Loose, name) => {
    if (entry.error) return 'error';
    const { source, syncPolicy = {}, ...spec } = entry.application.spec;
    const helm = source.helm && { releaseName: source.helm.releaseName ?? name };
    return JSON.parse(
      JSON.stringify({
        ...entry,
        application: { ...entry.application, spec: { ...spec, syncPolicy, source: { ...source, helm } } },
      }),
    );
  });
}
