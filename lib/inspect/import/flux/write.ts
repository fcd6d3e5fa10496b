// Writes one cluster of a Flux checkout: its target, a group for each Kustomization that has an order, and what is in them.
import { posix } from 'node:path';
import { FLUX_NAMESPACE } from '../../../kubernetes/flux';
import { BUILT_IN_NAMESPACES } from '../../../kubernetes/kinds';
import { slug } from '../../../kubernetes/names';
import { unlessEmpty } from '../../../values/collections';
import { compareText, listAt, mapAt, same, textAt, type JsonMap } from '../../../values/json';
import { parseDocuments } from '../../../values/yaml/reader';
import { keyOfObject, keyOfRef } from '../../flux-releases';
import type { Repository } from '../checkout/repository';
import { call, Code, comment, statement } from '../code';
import { mayHoldSecret } from '../inline-secrets';
import { apiObject, inFile, toItem } from '../objects';
import { Names, type Program } from '../program';
import { asSentence } from '../refusal';
import type { Part } from '../split';
import { finalValues, type FluxAddon } from './addons';
import { NAME_HASH } from './build';
import type { Applied, FluxCluster, Node } from './clusters';
import { orderOf } from './order';
import { overridesFor } from './overrides';
import { hasRemainder, remainderOf, stayingAmong } from './remainder';
import { sharedHolders, sharedSopsSecret } from './shared-settings';
import { sortObjects, type Fate } from './sort';

interface Release {
  readonly applied: Applied;
  readonly node: Node;
  readonly addon: FluxAddon;
}

const nameOf = (object: JsonMap | undefined): string => textAt(object, 'metadata', 'name');

export class ClusterWriter {
  private readonly fates: ReadonlyMap<Applied, Fate>;
  private readonly releases = new Map<string, Release>();
  private readonly constants = new Map<Node | Release, string>();
  private readonly id: string;
  private readonly target: string;

  constructor(
    private readonly program: Program,
    private readonly cluster: FluxCluster,
    private readonly repository: Repository,
    private readonly isOneOfMany: boolean,
  ) {
    program.ids = new Names('-');
    this.fates = sortObjects(cluster, repository);
    for (const node of cluster.nodes) {
      for (const applied of node.objects) {
        const fate = this.fates.get(applied);
        if (fate?.is === 'addon') this.releases.set(keyOfObject(applied.object), { applied, node, addon: fate.addon });
      }
    }
    this.id = cluster.id;
    this.target = isOneOfMany ? program.constant(this.id, 'cluster') : 'cluster';
  }

  write(): Part[] {
    const { program, cluster, fates } = this;
    const releases = [...this.releases.values()];
    const isEmpty = (node: Node): boolean =>
      !(node.own && hasRemainder(node, fates)) &&
      node.objects.every((each) => ['gone', 'left'].includes(fates.get(each)?.is ?? ''));
    const order = orderOf(
      cluster.nodes,
      isEmpty,
      (node) =>
        releases
          .filter((each) => each.node === node)
          .flatMap((each) => this.awaitedBy(each).map((other) => other.node)),
      (node, other) =>
        program.note(
          node.own?.object ?? {},
          `no longer follows ${nameOf(other.own?.object)}, since with its releases' \`dependsOn\` that makes a cycle.`,
        ),
    );
    const ordered = new Set([...order].flatMap(([node, before]) => (before.length > 0 ? [node, ...before] : [])));
    for (const release of releases.filter((each) => this.awaitedBy(each).length > 0))
      for (const each of [release, ...this.awaitedBy(release)])
        this.constantFor(each, nameOf(each.applied.object), 'addon');

    const overrides = overridesFor(releases.map((release) => this.restOf(release)));
    // Addons choose their ids first.
    const addons = new Map(releases.map((release) => [release.applied, this.idFor(release)]));
    const groups = cluster.nodes
      .filter((node) => ordered.has(node))
      .map((node): Part => {
        const name = slug(nameOf(node.own?.object));
        const defines = this.constantFor(node, `${name} group`, 'group');
        const text = statement(
          program.use('new Construct', new Code(this.target), program.ids.take(`${name}-group`)),
          defines,
        );
        return { text, defines, uses: [this.target], place: 'shared' };
      });
    const staying = stayingAmong(cluster.nodes, fates);
    const contents = cluster.nodes.flatMap((node) => [
      ...node.objects.flatMap((applied) => {
        const release = addons.has(applied) ? this.releases.get(keyOfObject(applied.object)) : undefined;
        return release
          ? this.addon(release, addons.get(applied) as string, overrides.own(this.restOf(release)))
          : this.other(applied, node);
      }),
      ...this.remainder(node, staying),
    ]);
    const dependencies = [...order, ...releases.map((release) => [release, this.awaitedBy(release)] as const)].flatMap(
      ([later, before]): Part | [] => {
        if (before.length === 0) return [];
        const uses = [later, ...before].map((each) => this.constants.get(each) as string);
        return {
          text: statement(program.use('dependsOn', ...uses.map((name) => new Code(name)))),
          uses,
          place: 'addon' in later ? 'main' : 'shared',
        };
      },
    );
    return [this.targetPart(overrides.shared), ...groups, ...contents, ...dependencies];
  }

  private constantFor(of: Node | Release, name: string, kind: string): string {
    if (!this.constants.has(of))
      this.constants.set(of, this.program.constant(this.isOneOfMany ? `${this.id} ${name}` : name, kind));
    return this.constants.get(of) as string;
  }

  private idFor({ applied, addon: { props } }: Release): string {
    const name = slug(nameOf(applied.object));
    return this.program.ids.take(name, slug(`${props.namespace}-${name}`));
  }

  private refsOf({ applied: { object }, addon }: Release): { ref: JsonMap; other?: Release }[] {
    return listAt(addon.rest, 'dependsOn').map((each) => {
      const ref = mapAt(each);
      return { ref, other: ref.readyExpr ? undefined : this.releases.get(keyOfRef(object, ref, 'HelmRelease')) };
    });
  }

  private awaitedBy(release: Release): Release[] {
    return this.refsOf(release).flatMap(({ other }) => other ?? []);
  }

  private restOf(release: Release): JsonMap {
    const { dependsOn, ...rest } = release.addon.rest;
    const foreign = this.refsOf(release).flatMap(({ ref, other }) => (other ? [] : [ref]));
    return foreign.length > 0 ? { ...rest, dependsOn: foreign } : rest;
  }

  private part(node: Node, object: JsonMap, write: (scope: string) => string, defines?: string): Part {
    const scope = this.constants.get(node) ?? this.target;
    const area = slug(
      (object.kind === 'Namespace' ? nameOf(object) : textAt(object, 'metadata', 'namespace')) || 'cluster-wide',
    );
    return {
      text: write(scope),
      defines,
      uses: [scope],
      place: { area: this.isOneOfMany ? `${this.id}-${area}` : area },
    };
  }

  private pathOf(file: string): string {
    return this.program.options.pathOf?.(file) ?? file;
  }

  private addon(release: Release, id: string, flux: object | undefined): Part {
    const { program } = this;
    const { applied, node, addon } = release;
    const { props, chartsFolder, sourceRest, patches } = addon;
    for (const note of addon.notes) program.note(applied.object, note);
    const overrides = { flux, fluxSource: unlessEmpty(sourceRest) && { spec: sourceRest } };
    const given = {
      ...props,
      ...(chartsFolder !== undefined && { repoUrl: this.pathOf(chartsFolder).replace(/^(?!\.\.?(\/|$))/, './') }),
      releaseName: props.releaseName === id ? undefined : props.releaseName,
      overrides: overrides.flux || overrides.fluxSource ? overrides : undefined,
      ...this.valuesOf(release, id),
    };
    const constant = patches.length > 0 ? this.constantFor(release, id, 'addon') : this.constants.get(release);
    const patching = patches.map(({ target, patch }) => {
      const [first, second] = parseDocuments(patch);
      return statement(call(`${constant}.patch`, target, second ? patch : first?.value));
    });
    const write = (scope: string): string =>
      [statement(program.use('new Addon', new Code(scope), id, given), constant), ...patching].join('\n\n');
    return this.part(node, applied.object, write, constant);
  }

  /** A file of values stays a file, unless Flux changes it on the way. */
  private valuesOf({ applied, addon }: Release, id: string): object {
    const { program, repository } = this;
    const near = [...repository.files].filter((file) => file.startsWith(`${posix.dirname(applied.file)}/`));
    const files = addon.layers.map(([, text]) => near.find((file) => repository.read(file) === text));
    const areFiles = files.every((file) => file !== undefined);
    const valueFiles = areFiles ? files.map((file) => this.pathOf(file)) : [];
    const values = areFiles ? addon.values : finalValues(addon);
    const aside = program.setAside(applied.object, this.isOneOfMany ? `${this.id}/${id}` : id, values);
    if (aside !== undefined) return { valueFiles: [...valueFiles, aside] };
    return { valueFiles: unlessEmpty(valueFiles), values: unlessEmpty(values) };
  }

  private other(applied: Applied, node: Node): Part | [] {
    const { program } = this;
    const { object, file } = applied;
    const fate = this.fates.get(applied);
    const hashed = NAME_HASH.test(nameOf(object)) ? ' An edit changes its name, so change that in the app too.' : '';
    if (fate?.is === 'left') program.note(object, `stays where it is: ${asSentence(fate.why)}${hashed}`);
    if (fate?.is === 'file') {
      const props = { path: this.pathOf(file), namespace: textAt(object, 'metadata', 'namespace') || undefined };
      const id = program.ids.take(slug(`${textAt(object, 'kind')}-${nameOf(object)}`.toLowerCase()));
      return this.part(node, object, (scope) => statement(program.use('new Manifests', new Code(scope), id, props)));
    }
    if (fate?.is !== 'object') return [];
    if (fate.why) program.note(object, `is kept as an ApiObject: ${asSentence(fate.why)}`);
    return this.part(node, object, (scope) => apiObject(program, scope, toItem(object), fate.why));
  }

  private remainder(node: Node, staying: ReadonlySet<string>): Part[] {
    const { own, problem, isPartial } = node;
    if (!own || !hasRemainder(node, this.fates)) return [];
    const rest = isPartial ? 'what it gets from other places' : 'the objects that stay where they are';
    const why = problem ?? `it goes on applying ${rest}`;
    this.program.note(own.object, `is kept${problem ? '' : ', without pruning'}: ${asSentence(why)}`);
    const object = remainderOf(node, this.fates, staying);
    const { program } = this;
    const { beside } = program.options;
    const hasSecret = mayHoldSecret(mapAt(object, 'spec'));
    if (hasSecret && !beside) program.note(own.object, 'may hold a secret. With --out, it goes to a file of its own.');
    const item = { ...toItem(object), given: own.object };
    const write = (scope: string): string =>
      hasSecret && beside
        ? inFile(program, scope, item, beside, this.isOneOfMany ? `${this.id}/` : '')
        : apiObject(program, scope, item, why);
    return [this.part(node, object, write)];
  }

  private targetPart(flux: object | undefined): Part {
    const { program, cluster, fates } = this;
    const { output, source, namespace } = cluster;
    const taken = [...fates].flatMap(([{ object }, { is }]) =>
      is === 'object' || is === 'addon' || is === 'file' ? [object] : [],
    );
    const declared = new Set(taken.filter(({ kind }) => kind === 'Namespace').map(nameOf));
    const left = [...fates].flatMap(([{ object }, { is }]) =>
      is === 'left' && object.kind === 'Namespace' ? nameOf(object) : [],
    );
    const props = {
      repository: { path: output },
      source: same(source, { kind: 'GitRepository', name: FLUX_NAMESPACE }) ? undefined : source,
      fluxNamespace: namespace === FLUX_NAMESPACE ? undefined : namespace,
      sopsSecret: sharedSopsSecret(cluster),
      substituteFrom: sharedHolders(cluster),
      existingNamespaces: unlessEmpty(
        left
          .filter((name) => !declared.has(name) && ![...BUILT_IN_NAMESPACES, namespace].includes(name))
          .sort(compareText),
      ),
      overrides: flux && { flux },
      skipChecks: unlessEmpty([...program.skipChecks].sort(compareText)),
    };
    const text = statement(program.use('new FluxTarget', new Code('app'), this.id, props), this.target);
    const about = comment(`Flux has to start at ${posix.join(output, this.id)}.`);
    return { text, about, defines: this.target, uses: ['app'], place: 'shared' };
  }
}
