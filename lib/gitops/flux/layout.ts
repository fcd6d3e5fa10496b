// Gives every object of a plan its stage and its file.
import type { Plan } from '../../core/fleet/plan';
import type { PlannedTarget } from '../../core/model/target';
import { isKept, LOCAL, type SecretUnit, type Unit } from '../../core/model/units';
import { FLUX_NAMESPACE, PRUNE, SUBSTITUTE } from '../../kubernetes/flux';
import type { KubeObject } from '../../kubernetes/kinds';
import { DNS_LABEL, fits } from '../../kubernetes/names';
import { append, distinctBy } from '../../values/collections';
import type { TreeMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { externalSecret, missingSecret } from '../external-secret';
import { fileFor, sortedFiles } from '../output/file-names';
import type { ChartFolder, GitOpsOutput, ManifestFile } from '../output/files';
import { install } from './install';
import { annotated } from './objects';
import { appliedUnder } from './outlines';
import { schedule } from './schedule';
import { addonOf, missingValues, usesVariables, withSecretValues } from './secrets';
import { folderOf, kustomizationFile, stageObject } from './stages';
import type { FluxTargetProps } from './target-props';

const overrides = lazy(() => require('./overrides') as typeof import('./overrides'));

export function layOut(plan: Plan, target: PlannedTarget, settings: FluxTargetProps): GitOpsOutput {
  const hubFolder = target.node.id;
  const secrets = new Map(
    plan.units.flatMap((unit) => (unit.type === 'secret' ? [[unit, secretObject(unit, plan, settings)]] : [])),
  );
  const outlined = appliedUnder(settings);
  const applied = (unit: Unit): KubeObject | undefined => (unit.type === 'secret' ? secrets.get(unit) : outlined(unit));
  const { lanes, releasesBefore } = schedule(plan.units, applied, target._destination);
  const stages = lanes.flatMap((lane) => lane.stages);
  const copies: ChartFolder[] = [];
  const objectsOf = (unit: Unit): KubeObject[] => {
    if (unit.type !== 'release') return [applied(unit) as KubeObject];
    const { objects, copy } = install(unit, [...(releasesBefore.get(unit) ?? [])], plan, hubFolder, settings);
    if (copy) copies.push(copy);
    return objects;
  };
  checkUnits(plan, settings);

  const patch = settings.stageOverrides as TreeMap | undefined;
  const placed = stages.flatMap((stage): ManifestFile[] => {
    const made = stageObject(stage, applied, hubFolder, settings);
    const own = patch ? overrides().patchStage(made, patch, (problem) => plan.report(target, problem)) : made;
    return [
      fileFor(own, hubFolder, { construct: target, destination: stage.lane.destination }),
      ...stage.units.flatMap((unit) =>
        objectsOf(unit).map((object) =>
          fileFor(annotated(object, annotationsFor(unit, object)), folderOf(stage, hubFolder), unit),
        ),
      ),
    ];
  });
  const files = sortedFiles(placed, plan);
  const names = new Map<string, string[]>();
  for (const { folder, name } of files) append(names, folder, name);
  const lists = stages.map((stage) => kustomizationFile(stage, hubFolder, names.get(folderOf(stage, hubFolder)) ?? []));
  const chartFolders = [...lists, ...distinctBy(copies, ({ path }) => path)];
  return { files, chartFolders, talosFiles: plan.talosFiles, hasHeaders: true, guestFolder: FLUX_NAMESPACE };
}

function secretObject(unit: SecretUnit, plan: Plan, { secretStore }: FluxTargetProps): KubeObject | undefined {
  const addon = addonOf(unit);
  const values = addon && plan.valuesOf(addon);
  const filled = values ? withSecretValues(unit, values) : unit;
  const object = filled && externalSecret(filled, secretStore);
  if (filled && !object) plan.report(unit.construct, values ? missingValues(unit, values) : missingSecret(unit));
  return object;
}

function annotationsFor(unit: Unit, object: KubeObject): Record<string, string> {
  return {
    ...(isKept(unit) && { [PRUNE]: 'disabled' }),
    // Whoever else applies that namespace may give it labels, which a second apply by Flux would take away.
    ...(unit.type === 'object' && unit.implied && { 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' }),
    ...(/\$[${]/.test(JSON.stringify(object)) && { [SUBSTITUTE]: 'disabled' }),
  };
}

function checkUnits({ units, report }: Plan, { substituteFrom }: FluxTargetProps): void {
  for (const { construct, destination } of distinctBy(units, (unit) => unit.destination)) {
    if (destination === LOCAL || fits(destination, DNS_LABEL)) continue;
    report(construct, {
      message: `its \`destination\` is "${destination}", and Flux finds a cluster only by the Secret \`<name>-kubeconfig\`.`,
      fix: 'Give the cluster\'s name, in lower-case letters, digits and "-".',
    });
  }
  for (const { construct } of substituteFrom ? [] : units.filter(usesVariables)) {
    report(construct, {
      severity: 'warning',
      message: `it has the annotation ${SUBSTITUTE}, and the target has no variables.`,
      fix: 'Give the target `substituteFrom`, or remove the annotation.',
    });
  }
}
