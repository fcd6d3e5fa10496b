import { recordedValues } from '../../conditions/state-file';
import { extractSources, SourceError } from '../../operator/sources';
import { compareText, formatPath, isMap, type JsonMap, type Tree, type TreeMap } from '../../values/json';
import { mapValues } from '../../values/collections';
import { byPriority, merge, mergeAll } from '../../values/merge';
import { didYouMean } from '../../values/suggest';
import { missingKey, renderTemplate } from '../../values/template';
import { parseValues } from '../../values/yaml/reader';
import type { Draft } from '../model/draft';
import { messageOf, type Problem } from '../validation/findings';
import type { FleetModel } from './fleet';
import { NO_CONTENT, type Content } from '../constructs/layer-content';
import { lostText } from '../model/unwritable-values';
import type { ReleaseUnit } from '../model/units';
import type { RecordedState } from './recorded-state';
import { fieldKey, isField, toAction, toSources, usesIn } from '../validation/references';
import type { Layer } from '../model/release';
import type { ValueDocument } from './value-document';
import { ValueRef, type FieldUse } from '../tokens/value-ref';

interface Context {
  readonly draft: Draft;
  readonly fleet: FleetModel;
  readonly state: RecordedState;
  readonly unit: ReleaseUnit;
}

/** Merges an addon's active layers as the operator would, without going through text where there is no template. */
export function finalValues(context: Context, layers: readonly Layer[]): TreeMap {
  let values: TreeMap | undefined;
  for (const layer of byPriority(layers)) {
    const own = valuesOfLayer(layer, context);
    values = values ? merge(values, own, (path) => reportUndecidable(path, layer, context)) : own;
  }
  return values ?? {};
}

/** The same layers before they are merged, lowest first. */
export function layerValues(context: Context, layers: readonly Layer[]): TreeMap[] {
  return byPriority(layers).map((layer) => valuesOfLayer(layer, context));
}

/** A layer's own documents merge with each other first, which matters where one of them has a null. */
function valuesOfLayer(layer: Layer, context: Context): TreeMap {
  if (!context.fleet.hasFreeLabels()) return evaluate(layer.content, layer, context);
  const trees = documentsOf(layer, context).map(({ content }) => evaluate(content, layer, context));
  return mergeAll(trees, (path) => reportUndecidable(path, layer, context));
}

function reportUndecidable(path: readonly string[], layer: Layer, { draft, unit }: Context): void {
  draft.report(unit.construct, {
    message: `layer "${layer.name}": at ${formatPath(path)} a Terraform token meets a map, and they cannot be merged at synthesis.`,
    fix: 'Give the token to each key separately, or set that map in one layer only.',
  });
}

function documentsOf(
  layer: Layer,
  { draft, fleet, state, unit }: Context,
): readonly Pick<ValueDocument, 'name' | 'content'>[] {
  const ours = fleet.matches(unit, layer);
  if (!layer.select) return ours;
  const theirs = recordedValues(state.file(), layer.select);
  if (!theirs) state.reportNotRecorded(unit.construct, `the AddonValues labelled ${JSON.stringify(layer.select)}`);
  if (theirs?.length === 0 && ours.length === 0) {
    draft.report(unit.construct, {
      severity: 'warning',
      check: 'empty-selection',
      message: `layer "${layer.name}" selects ${JSON.stringify(layer.select)}, and no AddonValue has exactly those labels.`,
      fix: `Mend \`select\`, or run \`${state.command}\` once the AddonValue exists.`,
    });
  }
  const supplied = (theirs ?? []).filter(({ name }) => !ours.some((own) => own.name === name));
  return [
    ...ours,
    ...supplied.map(({ name, values }) => ({ name, content: { ...NO_CONTENT, template: values } })),
  ].sort((a, b) => compareText(a.name, b.name));
}

function evaluate(content: Content, layer: Layer, context: Context): TreeMap {
  const { template, tree, placeholders } = content;
  if (template === undefined && !placeholders.some(([, value]) => value instanceof ValueRef)) return tree;
  const values = resolve(content, layer, context);
  const lost = lostText(values, `layer "${layer.name}"`, context.draft.target._kind);
  if (lost) context.draft.report(context.unit.construct, lost);
  return values;
}

/** Runs a template, or fills in references. */
function resolve(content: Content, layer: Layer, { draft, state, unit }: Context): TreeMap {
  const { template, tree } = content;
  const fields: ReadonlyMap<string, FieldUse> =
    template === undefined
      ? new Map(
          usesIn(content)
            .filter(isField)
            .map((use) => [fieldKey(use), use]),
        )
      : (unit.release.sources ?? new Map());
  try {
    const data = { Variables: unit.release.variables, Values: extractSources(toSources(fields), state) };
    return template === undefined ? (substitute(tree, data) as TreeMap) : parseValues(renderTemplate(template, data));
  } catch (error) {
    const unanswered = state.unanswered.splice(0);
    for (const read of unanswered) state.reportNotRecorded(unit.construct, read);
    if (unanswered.length > 0) return {};
    const again = `run \`${state.command}\` again`;
    if (error instanceof SourceError) {
      draft.report(unit.construct, {
        pending: true,
        message: `layer "${layer.name}" needs ${error.field}, but the last snapshot found that ${error.reason}.`,
        fix: `Mend the ValueRef or the object in the cluster, and ${again}.`,
      });
      return {};
    }
    const pending = fields.size > 0 || layer.select !== undefined;
    const fix = pending ? `Mend the layer or what it reads, and ${again}.` : 'Mend the template.';
    draft.report(unit.construct, {
      pending,
      ...(missingVariable(error, content, layer, unit) ?? {
        message: `layer "${layer.name}": ${messageOf(error)}`,
        fix,
      }),
    });
    return {};
  }
}

/** The problem, if a template failed for want of a variable. */
function missingVariable(error: unknown, { template }: Content, layer: Layer, unit: ReleaseUnit): Problem | undefined {
  const name = missingKey(error);
  const known = Object.keys(unit.release.variables ?? {});
  if (name === undefined || known.includes(name) || !template?.includes(`.Variables.${name}`)) return undefined;
  return {
    message: `layer "${layer.name}" reads .Variables.${name}, which the addon does not have.`,
    fix: didYouMean(name, known) ?? "Add it to the addon's `variables`.",
  };
}

function substitute(value: Tree, data: Record<string, JsonMap | undefined>): Tree {
  if (value instanceof ValueRef) return JSON.parse(renderTemplate(toAction(value), data)) as Tree;
  if (Array.isArray(value)) return value.map((item) => substitute(item, data));
  return isMap(value) ? mapValues(value, (item) => substitute(item, data)) : value;
}

/** Renders what the operator will render later, where nothing from the cluster goes into it. */
export function checkTemplates(draft: Draft, fleet: FleetModel, unit: ReleaseUnit): void {
  const { layers, sources, variables } = unit.release;
  for (const layer of layers) {
    for (const { content } of fleet.matches(unit, layer)) {
      const { template } = content;
      if (template === undefined || (sources?.size && template.includes('Values'))) continue;
      try {
        const values = parseValues(renderTemplate(template, { Variables: variables, Values: {} }));
        const lost = lostText(values, `layer "${layer.name}"`, 'operator');
        if (lost) draft.report(unit.construct, lost);
      } catch (error) {
        // The operator has functions that keelson lacks, and a conditional layer may never be rendered with these variables.
        const certain = !layer.when && !/not implement/.test(messageOf(error));
        draft.report(unit.construct, {
          severity: certain ? 'error' : 'warning',
          ...(missingVariable(error, content, layer, unit) ?? {
            message: `layer "${layer.name}": ${messageOf(error)}`,
            fix: 'Mend the template.',
          }),
        });
      }
    }
  }
}
