// Works out what values a chart takes, from its schema, its values.yaml and its templates.
import { Validator } from '../kubernetes/schemas/json-schema';
import { readSchema } from '../kubernetes/schemas/json-schema-drafts';
import type { SchemaDocument } from '../kubernetes/schemas/json-schema-types';
import { remember, unlessEmpty } from '../values/collections';
import { messageOf } from '../values/describe';
import { formatPath, getPath, nested, type Json, type JsonMap } from '../values/json';
import { mergeAll } from '../values/merge';
import { coalesceAll, withImports, type Chart, type ChartRules, type Coalesced } from './chart';
import { commentedKeys } from './describe/comment-keys';
import { Usage } from './describe/flow';
import { SchemaPlace } from './describe/schema-place';
import { shapeOf, sourceAt, type Source } from './describe/shape';
import { usageOf } from './describe/template-usage';
import type { ValuesFacts, ValueShape } from './facts';
import { withoutSecrets } from './secret-defaults';

const UNREAD: Source = { defaults: [], usages: [] };

export function describeValues(chart: Chart): ValuesFacts {
  const { name, version, kubeVersion } = chart;
  const description = new Description(chart);
  const { shape } = description.of(chart, [], [{ defaults: [], usages: [description.usage.root] }]);
  const rules = description.rules(chart, false);
  const isRefused = ({ chart: { schema }, values }: Coalesced<ChartRules>): boolean =>
    schema !== undefined && new Validator(schema).violations(values).length > 0;
  const needsValues = (rules && coalesceAll(rules, {}).some(isRefused)) || undefined;
  // This drops each field that is `undefined`, so that the facts are the same before and after they are saved.
  return JSON.parse(
    JSON.stringify({
      name,
      version,
      kubeVersion,
      unchecked: unlessEmpty(description.unchecked),
      shape,
      rules,
      needsValues,
    }),
  ) as ValuesFacts;
}

class Description {
  readonly unchecked: string[] = [];
  readonly usage: ReturnType<typeof usageOf>;
  private readonly schemas = new Map<Chart, SchemaDocument | undefined>();

  constructor(private readonly top: Chart) {
    this.usage = usageOf(top);
  }

  /**
   * @param outer What the enclosing charts know of this chart's values.
   * @returns Also what the chart and its subcharts know of `global`, which they inherit from every enclosing chart.
   */
  of(
    chart: Chart,
    path: readonly string[],
    outer: readonly Source[],
    inheritsAll = false,
  ): { shape: ValueShape; globals: Source[] } {
    const subject = path.length === 0 ? 'it' : `its subchart ${formatPath(path)}`;
    const schema = remember(this.schemas, chart, () => this.schemaOf(chart, subject));
    const own: Source = {
      defaults: [withImports(chart)],
      usages: [],
      schema: schema && new SchemaPlace(schema.targets, [schema.root]),
      comments: commentedKeys(chart.valuesText ?? ''),
    };
    const sources = [own, switchesOf(chart, chart === this.top), ...outer];
    const isPassedOn = inheritsAll || outer.some(({ usages }) => usages.some(({ uses }) => uses.has('whole')));
    const globals = sources.map((source) => sourceAt(source, 'global'));
    const given = new Map<string, ValueShape>();
    for (const { key, chart: subchart } of chart.dependencies) {
      const below = [...path, key];
      if (!subchart) this.unchecked.push(`its subchart ${formatPath(below)} is declared, but is not in the chart`);
      const inner =
        subchart &&
        this.of(
          subchart,
          below,
          sources.map((source) => sourceAt(source, key)),
          isPassedOn,
        );
      globals.push(...(inner?.globals ?? [UNREAD]));
      given.set(key, inner ? { ...inner.shape, subchart: true } : {});
    }
    const isRead = chart.templates !== undefined && !this.usage.unread.has(chart);
    // One `global` is often given to many charts, of which each reads a part.
    given.set('global', shapeOf({ path: ['global'], sources: globals, isRead, isPassedOn: true }));
    const shape = shapeOf({ path: [], sources, isRead, isPassedOn }, given);
    const rest = 'so only keys that resemble known ones are reported';
    if (this.usage.unread.has(chart))
      this.unchecked.push(`${subject} has templates that keelson cannot follow, ${rest}`);
    else if (shape.others && isRead && !inheritsAll && !own.schema?.others()) {
      this.unchecked.push(`${subject} reads its values as a whole or by computed keys, ${rest}`);
    }
    // Helm gives every subchart `global`, and its parent may set `enabled` without naming it as a condition.
    const keys = path.length > 0 ? { enabled: {}, ...shape.keys } : shape.keys;
    return { shape: { ...shape, keys, types: ['object'], textLike: undefined, items: undefined }, globals };
  }

  /** @param isSeen Whether the schema of an enclosing chart sees this chart's defaults. */
  rules(chart: Chart, isSeen: boolean): ChartRules | undefined {
    const schema = this.schemas.get(chart);
    const needsAll = isSeen || schema !== undefined;
    const dependencies = chart.dependencies.flatMap((dependency) => {
      const rules = dependency.chart && this.rules(dependency.chart, needsAll || Boolean(dependency.imports?.length));
      return rules ? { ...dependency, imports: unlessEmpty(dependency.imports ?? []), chart: rules } : [];
    });
    if (!needsAll && dependencies.length === 0) return undefined;
    const paths = dependencies.flatMap(({ key, conditions }) => [[key], ...conditions.map((it) => it.split('.'))]);
    const defaults = needsAll ? chart.defaults : only(chart.defaults, [['global'], ['tags'], ['enabled'], ...paths]);
    return { schema, defaults: withoutSecrets(defaults), dependencies };
  }

  private schemaOf({ schema }: Chart, subject: string): SchemaDocument | undefined {
    if (!schema) return undefined;
    try {
      const { document, isPartial } = readSchema(schema);
      if (isPartial) this.unchecked.push(`${subject} has a schema that refers to other documents, which are not read`);
      return document;
    } catch (error) {
      this.unchecked.push(`${subject} has a schema that cannot be used: ${messageOf(error)}`);
      return undefined;
    }
  }
}

/** Helm itself reads the conditions and tags of subcharts, and ignores any that is not true or false. */
function switchesOf(chart: Chart, isTop: boolean): Source {
  const tagsOf = ({ dependencies }: Chart): string[] =>
    dependencies.flatMap(({ tags, chart: subchart }) => [...tags, ...(subchart ? tagsOf(subchart) : [])]);
  const paths = [
    ...chart.dependencies.flatMap(({ conditions }) => conditions.map((path) => path.split('.'))),
    ...(isTop ? tagsOf(chart) : []).map((tag) => ['tags', tag]),
  ];
  const root = new Usage();
  for (const path of paths) path.reduce((usage, key) => usage.at(key), root).uses.add('tested');
  return { defaults: paths.map((path) => nested(path, true)), usages: [root] };
}

function only(values: JsonMap, paths: readonly string[][]): JsonMap {
  const found = paths.filter((path) => getPath(values, ...path) !== undefined);
  return mergeAll(found.map((path) => nested(path, getPath(values, ...path) as Json)));
}
