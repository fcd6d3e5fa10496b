// The container images that an object names.
import type { RenderedObject } from '../../charts/rendering';
import { isCustom, qualifiedKind } from '../../kubernetes/kinds';
import { POD_TEMPLATES } from '../../kubernetes/pod-templates';
import { isMap, listAt, mapAt, textAt, type Json, type JsonMap } from '../../values/json';
import { isUnknown } from '../../values/unknown';

const CONTAINER_LISTS = ['initContainers', 'containers', 'ephemeralContainers'];
/** The fields in which operators take an image. A machine's image has an id or a family, and is none of these. */
const IMAGE_FIELD = /^(image|imageName|(?!base)[a-z]\w*Image)$/;
/** It leaves out the patterns and the variables of a policy. */
const REFERENCE = /^[a-z\d][\w.-]*(:\d+)?(\/[\w.-]+)*(:\w[\w.-]*)?(@[a-z\d]+:[\da-f]+)?$/i;

/** Tells from the text alone, so that most of a chart's output, its CRDs above all, need not be parsed. */
export function mayNameImage({ text }: RenderedObject): boolean {
  return text === undefined || (!/^kind: "?CustomResourceDefinition\b/m.test(text) && /image/i.test(text));
}

export function imagesOf(object: JsonMap): string[] {
  const type = { apiVersion: textAt(object, 'apiVersion'), kind: textAt(object, 'kind') };
  const template = type.kind === 'PodTemplate' ? ['template'] : POD_TEMPLATES.get(qualifiedKind(type));
  if (template && !isCustom(type)) return [...new Set(imagesOfPod(mapAt(object, ...template, 'spec')))];
  return isCustom(type) ? [...new Set(imagesBelow(object.spec ?? null))] : [];
}

function imagesOfPod(spec: JsonMap): string[] {
  return [
    ...CONTAINER_LISTS.flatMap((list) => listAt(spec, list)).map((container) => textAt(container, 'image')),
    ...listAt(spec, 'volumes').map((volume) => textAt(volume, 'image', 'reference')),
  ].filter(Boolean);
}

function imagesBelow(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(imagesBelow);
  if (!isMap(value)) return [];
  const named = Object.entries(value).flatMap(([key, item]) => {
    if (key === 'baseImage') return reference('', textAt(item), textAt(value, 'tag') || textAt(value, 'version'));
    if (!IMAGE_FIELD.test(key)) return [];
    if (!isMap(item)) return typeof item === 'string' ? item : [];
    return reference(textAt(item, 'registry'), textAt(item, 'repository'), textAt(item, 'tag'));
  });
  return [
    ...named.filter((image) => REFERENCE.test(image) || isUnknown(image)),
    ...Object.values(value).flatMap(imagesBelow),
  ];
}

function reference(registry: string, repository: string, tag: string): string {
  return repository && `${registry && `${registry}/`}${repository}${tag && `:${tag}`}`;
}
