import { recordedValues } from '../../conditions/state-file';
import { extractSources, SourceError } from '../../operator/sources';
import { renderOffline, TemplateFault } from '../../operator/template-faults';
import { mapValues } from '../../values/collections';
import { compareText, formatPath, isMap, type JsonMap, type Tree, type TreeMap } from '../../values/json';
import { byPriority, merge, mergeAll } from '../../values/merge';
import { renderTemplate } from '../../values/template';
import { parseValues } from '../../values/yaml/reader';
import type { Draft } from '../model/draft';
import { NO_CONTENT, type Content, type Layer } from '../model/release';
import type { ReleaseUnit } from '../model/units';
import { unwritableText } from '../model/unwritable-values';
import { isField, ValueRef, type FieldUse } from '../tokens/value-ref';
import type { Problem } from '../validation/findings';
import type { FleetModel } from './fleet';
import type { RecordedState } from './recorded-state';
import { fieldKey, toAction, toSources, usesIn } from './sources';
import type { NamedContent } from './value-document';

interface Context {
  readonly draft: Pick<Draft, 'target' | 'report'>;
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

/** The AddonValues of one layer are merged with each other first. The order matters if one of them has a null. */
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
  const values = resolve(content, layer, context);
  const unwritable = unwritableText(values, `layer "${layer.name}"`, context.draft.target._profile.valuesWriter);
  if (unwritable) context.draft.report(context.unit.construct, unwritable);
  return values;
}

/** Runs a template, or fills in references. */
function resolve(content: Content, layer: Layer, { draft, state, unit }: Context): TreeMap {
  const { template, tree } = content;
  const uses = usesIn(content).filter(isField);
  const fields =
    template === undefined
      ? new Map(uses.map((use) => [fieldKey(use), use]))
      : (unit.release.sources ?? new Map<string, FieldUse>());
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
    const fix = pending ? `Mend the layer or what it reads, and ${again}.` : undefined;
    const fault = new TemplateFault(error, template ?? '', unit.release.variables);
    draft.report(unit.construct, { pending, ...problemOf(fault, layer, fix) });
    return {};
  }
}

function problemOf({ message, variable, hint }: TemplateFault, layer: Layer, fix = 'Mend the template.'): Problem {
  if (variable === undefined) return { message: `layer "${layer.name}": ${message}`, fix };
  return {
    message: `layer "${layer.name}" reads .Variables.${variable}, which the addon does not have.`,
    fix: hint ?? "Add it to the addon's `variables`.",
  };
}

function substitute(value: Tree, data: Record<string, JsonMap | undefined>): Tree {
  if (value instanceof ValueRef) return JSON.parse(renderTemplate(toAction(value), data)) as Tree;
  if (Array.isArray(value)) return value.map((item) => substitute(item, data));
  return isMap(value) ? mapValues(value, (item) => substitute(item, data)) : value;
}

/** Renders the templates that read nothing from the cluster, to find their errors before the operator does. */
export function checkTemplates(draft: Draft, fleet: FleetModel, unit: ReleaseUnit): void {
  const { layers, sources, variables } = unit.release;
  for (const layer of layers) {
    for (const { content } of fleet.matches(unit, layer)) {
      const result = content.template && renderOffline(content.template, variables, Boolean(sources?.size));
      if (result instanceof TemplateFault) {
        // A conditional layer may never be rendered with these variables.
        const severity = layer.when || result.unsupported ? 'warning' : 'error';
        draft.report(unit.construct, { severity, ...problemOf(result, layer) });
      } else if (result) {
        const problem = unwritableText(result, `layer "${layer.name}"`, draft.target._profile.valuesWriter);
        if (problem) draft.report(unit.construct, problem);
      }
    }
  }
}
