// Finds conditions and references that the operator would mishandle, or that the other targets cannot evaluate.
import { whyNeverTrue } from '../../conditions/never-true';
import { describeRef, isSecret } from '../../conditions/objects';
import { isRecordable } from '../../conditions/state-file';
import { repeats } from '../../values/collections';
import { getKey } from '../../values/json';
import { didYouMean } from '../../values/suggest';
import type { Test } from '../model/conditions';
import { isComplete } from '../model/construct-state';
import type { Draft } from '../model/draft';
import type { Layer } from '../model/release';
import type { ReleaseUnit } from '../model/units';
import { unwritableText } from '../model/unwritable-values';
import { isField } from '../tokens/value-ref';
import { duplicate, severityOf, type Report } from '../validation/findings';
import type { FleetModel } from './fleet';
import { missingSources, usesIn } from './sources';

// Fields that only a running operator or API server writes, so that the simulation cannot predict them.
const UNPREDICTABLE =
  /valuesHash|lastTransitionTime|lastEvaluated|[gG]eneration|resourceVersion|creationTimestamp|\buid\b|\bmessage\b/;

/** Reports the fleet's problems. Returns true if there is no error, so that its rollout can be simulated. */
export function checkFleet(draft: Draft, fleet: FleetModel): boolean {
  let valid = true;
  for (const unit of fleet.releases) {
    const report: Report = (problem) => {
      valid &&= severityOf(problem) === 'warning';
      draft.report(unit.construct, problem);
    };
    checkRelease({ draft, fleet, unit, report, markInvalid: () => (valid = false) });
  }
  checkSharedLayers(draft, fleet);
  return valid;
}

interface Context {
  readonly draft: Draft;
  readonly fleet: FleetModel;
  readonly unit: ReleaseUnit;
  readonly report: Report;
  /** Prevents the simulation, for an error that is reported elsewhere. */
  markInvalid(): void;
}

function checkRelease(context: Context): void {
  const { waitFor, layers, sources } = context.unit.release;
  waitFor?.forEach((test) => checkWait(test, context));
  layers.forEach((layer) => checkLayer(layer, context));
  sources?.forEach(({ object }) => isSecret(object) && reportSecret('`sources`', describeRef(object), context));
}

function checkLayer(layer: Layer, context: Context): void {
  const { tree, template, placeholders } = layer.content;
  const where = `layer "${layer.name}"`;
  layer.when?.forEach((test) => checkTest(test, where, context));
  const unwritable = unwritableText(tree, where, context.draft.target._profile.valuesWriter);
  if (unwritable) context.report(unwritable);
  if (template) checkSources(template, where, context);
  if (placeholders.length > 0 || context.fleet.hasFreeLabels()) checkUses(layer, where, context);
}

function checkWait(test: Test, context: Context): void {
  if (test.operator === 'NotExists') {
    context.report({
      message:
        '`waitFor` has a NotExists condition, which the operator never finds met: it stops at the missing field.',
      fix: 'Wait for something to exist, or use the condition on a layer.',
    });
  }
  checkTest(test, '`waitFor`', context);
}

function checkTest(test: Test, where: string, context: Context): void {
  const { draft, fleet, unit, report } = context;
  const { on, jsonPath, operator } = test;
  const neverTrue = whyNeverTrue(test, 'object' in on ? on.object : undefined);
  if (neverTrue) {
    // This bypasses `report`, because the rollout must still be simulated if the user skips this check.
    const message = `${where} has a condition on ${jsonPath} that can never hold: ${neverTrue.why}.`;
    draft.report(unit.construct, { check: 'never-true', message, fix: neverTrue.fix });
  }
  const simulated = !draft.target._profile.evaluatesConditions;
  if ('object' in on) {
    if (!simulated || operator === 'Exists' || operator === 'NotExists' || isRecordable(on.object, jsonPath)) return;
    return report({
      message: `${where} compares ${jsonPath} of ${describeRef(on.object)}, and a snapshot never records a Secret's data.`,
      fix: 'Test that the key exists, move the setting to a ConfigMap, or use an AddonOperatorTarget.',
    });
  }

  if ('addon' in on && !isComplete(on.addon)) return context.markInvalid();
  const other = 'addon' in on ? fleet.unitOf(on.addon) : unit;
  if ('addon' in on && !other && !draft.existingAddons.includes(on.addon)) {
    return report({
      message: `${where} has a condition on ${on.addon.node.path}, which is not under this target, so it could never hold.`,
      fix: 'Use the addon of this target, or Addon.existing for one that someone else installed in its cluster.',
    });
  }
  if (other && simulated && UNPREDICTABLE.test(jsonPath)) {
    report({
      message: `${where} reads ${jsonPath}, which only a running operator knows.`,
      fix: 'Use another field, or an AddonOperatorTarget.',
    });
  }
  const layer = 'addon' in on ? on.layer : undefined;
  const conditional = other?.release.layers.filter(({ when }) => when).map(({ name }) => name);
  if (layer !== undefined && conditional && !conditional.includes(layer)) {
    report({
      message: `${where} waits for the layer "${layer}" of ${other?.construct.node.path}, which has no conditional layer of that name.`,
      fix: didYouMean(layer, conditional) ?? 'Name a layer that has `when`. The others are always on.',
    });
  }
}

function checkUses(layer: Layer, where: string, context: Context): void {
  const { draft, fleet, unit, report } = context;
  for (const use of fleet.matches(unit, layer).flatMap(({ content }) => usesIn(content))) {
    if (!isField(use)) {
      checkVariable(use.variable, where, context);
    } else if (isSecret(use.object)) {
      reportSecret(where, describeRef(use.object), context);
    } else if (layer.when && draft.target._profile.evaluatesConditions) {
      report({
        severity: 'warning',
        check: 'first-install',
        message: `${where} reads ${describeRef(use.object)}. The operator reads it even while the layer is off, and the addon stalls if it is missing.`,
        fix: 'Make sure that it exists from the start.',
      });
    }
  }
}

function checkVariable(name: string, where: string, { draft, unit, report }: Context): void {
  const { variables = {} } = unit.release;
  const value = getKey(variables, name);
  if (value === undefined) {
    report({
      message: `${where} uses the variable "${name}", which the addon does not have.`,
      fix: didYouMean(name, Object.keys(variables)) ?? "Add it to the addon's `variables`.",
    });
  } else if (draft.target._profile.evaluatesConditions) {
    // The other targets resolve the layer themselves, and check the result.
    const unwritable = unwritableText({ [name]: value }, '`variables`', draft.target._profile.valuesWriter);
    if (unwritable) report(unwritable);
  }
}

function checkSources(template: string, where: string, { draft, unit, report }: Context): void {
  if (draft.skips(unit.construct, 'template-source')) return;
  const known = [...(unit.release.sources?.keys() ?? [])];
  for (const name of missingSources(template, known)) {
    report({
      check: 'template-source',
      message: `${where} reads .Values.${name}, which is not among the addon's \`sources\`.`,
      fix:
        didYouMean(name, known) ??
        "Add it to `sources`: .Values is not the chart's values here. For text that Helm is to render, use `values`.",
    });
  }
}

function reportSecret(where: string, secret: string, { draft, report }: Context): void {
  const fix = "Give the chart the Secret's name instead, if it can take one.";
  const takes = `${where} takes a value from ${secret}`;
  if (draft.target._profile.evaluatesConditions)
    report({ check: 'secret-source', message: `${takes}. It will be in clear text in the Application.`, fix });
  else report({ message: `${takes}, which would be written to the output. Only the operator can read it.`, fix });
}

function checkSharedLayers(draft: Draft, fleet: FleetModel): void {
  const layers = fleet.sharedLayers();
  if (layers.length === 0) return;
  const used = new Set(fleet.releases.flatMap(({ release }) => release.layers.map(({ shared }) => shared)));
  for (const [layer, first] of repeats(layers, ({ name }) => name))
    draft.report(layer, duplicate(`value layer "${layer.name}"`, first.node.path));
  const fix = 'Pass it to `addLayer` as `layer`, or remove it.';
  for (const layer of layers.filter((each) => !used.has(each) && !each._labels))
    draft.report(layer, { severity: 'warning', message: 'no addon of its target uses it.', fix });
}
