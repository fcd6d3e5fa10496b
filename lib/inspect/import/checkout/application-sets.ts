// Makes the Applications of an ApplicationSet as its controller does, where the checkout alone decides them.
import { isFilled } from '../../../kubernetes/secret-fields';
import { isMap, listAt, mapAt, textAt, textsIn, without, type Json, type JsonMap } from '../../../values/json';
import { merge, mergePatch } from '../../../values/merge';
import { parseValues } from '../../../values/yaml/reader';
import { FINALIZER } from '../applications';
import { demandOnly, refuse } from '../refusal';
import { orRefuse } from '../values';
import { Generators, typeOf } from './generators';
import type { Surroundings } from './repository';
import { syntaxOf } from './set-syntax';

/** The fields with which an ApplicationSet lets people change its Applications in the cluster. */
export const LEFT_TO_PEOPLE = ['ignoreApplicationDifferences', 'preservedFields'];

const FIELDS = [
  ...['generators', 'template', 'templatePatch', 'goTemplate', 'goTemplateOptions', 'syncPolicy', 'strategy'],
  ...['applyNestedSelectors', ...LEFT_TO_PEOPLE],
];

export function generate(set: JsonMap, around: Surroundings): JsonMap[] {
  const spec = mapAt(set, 'spec');
  demandOnly(spec, FIELDS, 'spec');
  if (textAt(spec, 'strategy', 'type') === 'RollingSync') refuse('its controller syncs its Applications step by step');
  const syntax = syntaxOf(spec);
  const generators = new Generators(around, syntax);
  const keeps = mapAt(spec, 'syncPolicy').preserveResourcesOnDeletion === true;
  const { namespace = null } = mapAt(set, 'metadata');

  const applicationOf = (template: JsonMap, parameters: JsonMap): JsonMap => {
    const rendered = mapAt(syntax.render(template, parameters));
    const own = textsIn(mapAt(rendered, 'metadata').finalizers);
    const patch = orRefuse(() => parseValues(textAt(syntax.render(spec.templatePatch ?? '', parameters))), 'its patch');
    // A patch adds to the finalizers, and cannot change the project.
    const added = textsIn(mapAt(patch, 'metadata').finalizers);
    const finalizers = [...new Set([...added, ...(own.length > 0 || keeps ? own : [FINALIZER])])];
    const patched = mergePatch(rendered, { ...patch, spec: without(mapAt(patch, 'spec'), 'project') });
    const metadata = { namespace, finalizers: finalizers.length > 0 ? finalizers : null };
    return mergePatch(patched, { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata }) as JsonMap;
  };
  const all = listAt(spec, 'generators').flatMap((generator) => {
    const template = merge(mapAt(spec, 'template'), withoutEmpty(mapAt(generator, typeOf(generator), 'template')));
    return generators.parametersOf(generator).map((parameters) => applicationOf(template, parameters));
  });
  return all.length > 0 ? all : refuse('its generators find nothing in the checkout');
}

/** A generator's own template wins only where it is not empty. */
function withoutEmpty(map: JsonMap): JsonMap {
  const entries = Object.entries(map).map(([key, item]): [string, Json] => [
    key,
    isMap(item) ? withoutEmpty(item) : item,
  ]);
  return Object.fromEntries(entries.filter(([, item]) => isFilled(item)));
}
