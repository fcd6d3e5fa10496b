// Evaluates the layers that have a template, or a reference to a variable or to a field in the cluster.
import { extractSources, SourceError } from '../../operator/sources';
import { renderOffline, TemplateFault } from '../../operator/template-faults';
import { mapValues } from '../../values/collections';
import { isMap, type JsonMap, type Tree, type TreeMap } from '../../values/json';
import { renderTemplate } from '../../values/template';
import { parseValues } from '../../values/yaml/reader';
import type { Draft } from '../model/draft';
import type { Content, Layer } from '../model/release';
import type { ReleaseUnit } from '../model/units';
import { unwritableText } from '../model/unwritable-values';
import { isField, ValueRef, type FieldUse } from '../tokens/value-ref';
import type { Problem } from '../validation/findings';
import type { FleetModel } from './fleet';
import type { RecordedState } from './recorded-state';
import { fieldKey, toAction, toSources, usesIn } from './sources';

export interface Context {
  readonly draft: Pick<Draft, 'target' | 'report'>;
  readonly fleet: FleetModel;
  readonly state: RecordedState;
  readonly unit: ReleaseUnit;
}

/** Runs a template, or fills in references. */
export function resolve(content: Content, layer: Layer, { draft, state, unit }: Context): TreeMap {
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
