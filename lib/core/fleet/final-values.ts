import { recordedValues } from '../../conditions/state-file';
import { compareText, formatPath, type TreeMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { byPriority, merge, mergeAll } from '../../values/merge';
import { NO_CONTENT, type Content, type Layer } from '../model/release';
import { unwritableText } from '../model/unwritable-values';
import { ValueRef } from '../tokens/value-ref';
import type { Context } from './layer-templates';
import type { NamedContent } from './value-document';

const templates = lazy(() => require('./layer-templates') as typeof import('./layer-templates'));

/** Merges an addon's active layers as the operator would, without going through text where there is no template. */
export function finalValues(context: Context, layers: readonly Layer[]): TreeMap {
  let values: TreeMap | undefined;
  for (const layer of byPriority(layers)) {
    const own = valuesOfLayer(layer, context);
    values = values ? merge(values, own, (path) => reportUndecidable(path, layer, context)) : own;
  }
  return values ?? {};
}

/** The AddonValues of one layer are merged with each other first. The order matters if one of them has a null. */
export function valuesOfLayer(layer: Layer, context: Context): TreeMap {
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

function documentsOf(layer: Layer, { draft, fleet, state, unit }: Context): readonly NamedContent[] {
  const ours = fleet.matches(unit, layer);
  if (!layer.select) return ours;
  const theirs = recordedValues(state.file(), layer.select);
  if (!theirs) state.reportNotRecorded(unit.construct, `the AddonValues labelled ${JSON.stringify(layer.select)}`);
  if (theirs?.length === 0 && ours.length === 0) {
    draft.report(unit.construct, {
      check: 'empty-selection',
      message: `layer "${layer.name}" selects ${JSON.stringify(layer.select)}, and no AddonValue has exactly those labels.`,
      fix: `Mend \`select\`, or run \`${state.command}\` once the AddonValue exists.`,
    });
  }
  const supplied = (theirs ?? []).filter(({ name }) => !ours.some((own) => own.name === name));
  const documents = supplied.map(({ name, values }) => ({ name, content: { ...NO_CONTENT, template: values } }));
  return [...ours, ...documents].sort((a, b) => compareText(a.name, b.name));
}

function evaluate(content: Content, layer: Layer, context: Context): TreeMap {
  const { template, tree, placeholders } = content;
  if (template === undefined && !placeholders.some(([, value]) => value instanceof ValueRef)) return tree;
  const values = templates().resolve(content, layer, context);
  const unwritable = unwritableText(values, `layer "${layer.name}"`, context.draft.target._profile.valuesWriter);
  if (unwritable) context.draft.report(context.unit.construct, unwritable);
  return values;
}
