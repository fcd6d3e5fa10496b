// Writes an AddonOperatorTarget's addons, values and rules.
import { awaitedLayer, isDeployed, isExistence, isReady } from '../../conditions/criteria';
import { whyNeverTrue } from '../../conditions/never-true';
import type { Criterion } from '../../conditions/types';
import { checkDelivery } from '../../core/constructs/delivery-rules';
import { checkChartSource } from '../../core/constructs/release-rules';
import { missingSources } from '../../core/fleet/sources';
import { DNS_LABEL, fits } from '../../kubernetes/names';
import { ADDON_EXISTS } from '../../operator/rules';
import { labelKey } from '../../operator/selectors';
import type { Rule, Selector } from '../../operator/types';
import { remember, unlessEmpty } from '../../values/collections';
import { same } from '../../values/json';
import { addonIn, type Release } from './addons';
import { call, Code, comment, statement } from './code';
import { inOrder } from './fleet-rules';
import type { Program } from './program';
import { ownSettings, type Settings } from './settings';
import type { Value } from './values';

export class FleetWriter {
  private readonly constants = new Map<string, string>();
  private readonly valueConstants = new Map<Value, string>();
  private readonly referred = new Set<string>();
  private readonly existing: string[] = [];
  /** The blocks are printed at the end, when it is known which constants are used. */
  private readonly blocks: (() => string)[] = [];

  constructor(
    private readonly program: Program,
    private readonly scope: Code,
    private readonly settings: Settings,
    private readonly releases: ReadonlyMap<string, Release>,
    private readonly values: ReadonlyMap<string, readonly Value[]>,
  ) {}

  write(): string[] {
    const ordered = inOrder(this.releases);
    const ids = ordered.map(({ name, props }) => {
      this.constants.set(name, this.program.constant(name, 'addon'));
      return this.program.ids.take(props.name);
    });
    ordered.forEach((release, index) => this.addon(release, ids[index] as string));
    if (ordered.some(({ phase }) => phase)) {
      this.add(comment('Conditional layers come last, since they may refer to any addon.'));
    }
    for (const release of ordered) {
      for (const rule of release.phase?.rules ?? []) this.layer(release, rule.selector, rule);
    }
    const rest = [...this.values.values()].flat().filter((value) => !this.valueConstants.has(value));
    if (rest.length > 0) this.add(comment('No addon above has a layer with these values.'));
    for (const value of rest) this.value(value);
    const existing =
      this.existing.length > 0 ? [[comment('Addons that are defined elsewhere.'), ...this.existing].join('\n')] : [];
    return [...existing, ...this.blocks.map((block) => block())];
  }

  private refer(name: string): Code {
    const constant = remember(this.constants, name, () => {
      const id = this.program.ids.take(name);
      const created = this.program.constant(name, 'addon');
      this.existing.push(
        statement(this.program.use('Addon.existing', this.scope, id, id === name ? undefined : { name }), created),
      );
      return created;
    });
    this.referred.add(constant);
    return new Code(constant);
  }

  /** Whether `Condition.layerActive` would accept this addon and layer. */
  private mayHaveRule(name: string, layer: string): boolean {
    const release = this.releases.get(name);
    return !release || (release.phase?.rules ?? []).some(({ selector }) => selector.name === layer);
  }

  private add(text: string): void {
    this.blocks.push(() => text);
  }

  private declare(constant: string, code: Code, comments: readonly string[] = []): void {
    this.blocks.push(() =>
      [...comments.map(comment), statement(code, this.referred.has(constant) ? constant : undefined)].join('\n'),
    );
  }

  private addon(release: Release, id: string): void {
    const { name, spec, props, phase } = release;
    const { tolerate } = this.program;
    checkChartSource({ chart: spec.chart, repoUrl: spec.repoURL, version: spec.version }, tolerate);
    checkDelivery(props, tolerate);
    const sources = (spec.valuesSources ?? []).flatMap(({ sourceRef, extract }) =>
      extract.map(
        ({ as, jsonPath, decode }) =>
          [as, this.program.use('ValueRef.field', sourceRef, jsonPath, decode && { decode })] as const,
      ),
    );
    const all = {
      ...props,
      name: id === props.name ? undefined : props.name,
      ...ownSettings(props, this.settings),
      phaseMetadata: phase?.metadata,
      sources: unlessEmpty(Object.fromEntries(sources)),
      ...this.dependencies(release),
    };
    this.declare(this.constants.get(name) as string, this.program.use('new Addon', this.scope, id, all));
    for (const selector of spec.valuesSelectors ?? []) this.layer(release, selector);
  }

  private dependencies({ name: own, spec }: Release): { dependsOn?: Code[]; waitFor?: Code[] } {
    const [dependsOn, waitFor]: [Code[], Code[]] = [[], []];
    for (const { name, criteria } of spec.initDependencies ?? []) {
      const other = name === own ? undefined : name;
      const about = criteria.map(({ source }) => (!source || addonIn(source) === name ? other : undefined));
      // A dependency is met only if its addon exists, even if its criteria read other objects.
      if (other && !about.includes(other)) waitFor.push(this.condition(ADDON_EXISTS, other));
      criteria.forEach((criterion, index) => {
        if (about[index] && isReady(criterion) && criterion.keep === undefined) dependsOn.push(this.refer(name));
        else waitFor.push(this.condition(criterion, about[index]));
      });
    }
    return { dependsOn: unlessEmpty(dependsOn), waitFor: unlessEmpty(waitFor) };
  }

  /** The shortest Condition for a criterion. `addon` is its subject. With no addon and no source, that is "self". */
  private condition(criterion: Criterion, addon: string | undefined): Code {
    const { source, operator, value, keep } = criterion;
    // The operator takes an empty path for the whole object.
    const jsonPath = criterion.jsonPath || '$';
    const use = (name: string, ...args: unknown[]): Code =>
      this.program.use(`Condition.${name}`, ...args, keep === undefined ? undefined : { keep });
    const object = addon === undefined && source ? { ...source, name: source.name ?? '' } : undefined;
    if (whyNeverTrue({ ...criterion, jsonPath }, object)) this.program.skipChecks.add('never-true');
    const subject = addon === undefined ? (source ?? 'self') : this.refer(addon);
    if (addon !== undefined) {
      if (isReady(criterion)) return use('addonReady', subject);
      if (isDeployed(criterion)) return use('addonDeployed', subject);
      const layer = awaitedLayer(criterion);
      if (layer && fits(layer, DNS_LABEL) && this.mayHaveRule(addon, layer)) return use('layerActive', subject, layer);
    } else if (source && addonIn(source) === undefined && isExistence(criterion)) {
      const isCrd = source.apiVersion === 'apiextensions.k8s.io/v1' && source.kind === 'CustomResourceDefinition';
      return isCrd && /^[a-z\d]+(\.[a-z\d]+(-[a-z\d]+)*){2,}$/.test(source.name ?? '')
        ? use('crdExists', source.name)
        : use('objectExists', source);
    }
    return operator === 'Equal'
      ? use('fieldEquals', subject, jsonPath, value)
      : use('field', subject, jsonPath, operator, value);
  }

  private layer(release: Release, { name, priority, matchLabels }: Selector, rule?: Rule): void {
    const matches = this.values.get(labelKey(matchLabels)) ?? [];
    const [constant] = matches.map((value) => this.value(value));
    // The `layer` prop selects by all labels of the ValueLayer, so the selector must have exactly those labels.
    const layer = matches.length === 1 && same(matches[0]?.labels, matchLabels) ? constant : undefined;
    if (layer) this.referred.add(layer);
    const sources = (release.spec.valuesSources ?? []).flatMap(({ extract }) => extract.map(({ as }) => as));
    const lacksSource = ({ content }: Value): boolean => missingSources(content.template ?? '', sources).length > 0;
    if (matches.some(lacksSource)) this.program.skipChecks.add('template-source');
    const when = rule?.criteria?.map((criterion) => this.condition(criterion, addonIn(criterion.source)));
    this.addLayer(release, name, {
      priority,
      rule: when?.length && rule?.name === name ? undefined : rule?.name,
      when,
      ...(layer ? { layer: new Code(layer) } : { select: matchLabels }),
    });
  }

  private addLayer(release: Release, name: string, props: object): void {
    this.add(statement(call(`${this.refer(release.name).head}.addLayer`, name, props)));
  }

  private value(value: Value): string {
    return remember(this.valueConstants, value, () => {
      const { name, labels, annotations, content, comments } = value;
      const id = this.program.ids.take(name, `${name}-values`);
      const constant = this.program.constant(name, 'values');
      const props = { name: id === name ? undefined : name, labels, annotations, ...content };
      this.declare(constant, this.program.use('new ValueLayer', this.scope, id, props), comments);
      return constant;
    });
  }
}
