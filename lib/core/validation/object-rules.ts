// Finds what the API server would refuse in a plain object, as far as that is possible without the object's schema.
import { groupOf, isCustom, isKind, METADATA, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { DATA_KEY, fits } from '../../kubernetes/names';
import { SERVED } from '../../kubernetes/served-kinds';
import { describe } from '../../values/describe';
import { getKey, getPath, isMap, Placeholder } from '../../values/json';
import { nearest, suggest } from '../../values/suggest';
import type { Report } from './findings';

const MAX_DATA = 1024 * 1024;
const MAX_ANNOTATIONS = 256 * 1024;
const SERVED_KINDS = SERVED.flatMap(({ kinds }) => kinds);
const WORKLOADS = ['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'];

export function checkObject(object: KubeObject, report: Report): void {
  checkType(object, report);
  const refuse = (what: string, fix: string): void => report({ message: `${titleOf(object)}: ${what}.`, fix });
  checkMetadata(object, refuse);
  if (isKind(object, '', 'ConfigMap')) checkConfigMap(object, refuse);
  if (object.apiVersion === 'apps/v1' && WORKLOADS.includes(object.kind)) checkSelector(object, report);
}

function checkType(object: KubeObject, report: Report): void {
  const { apiVersion, kind } = object;
  const group = groupOf(object);
  // The group of a CRD has a dot in it.
  if (isCustom(object) && group.includes('.')) return;
  if (group.includes('.') && !SERVED.some((served) => groupOf(served) === group)) return;
  if (SERVED.some((served) => served.apiVersion === apiVersion && served.kinds.includes(kind))) return;
  const meant = nearest(kind, SERVED_KINDS);
  const home = SERVED.find(({ kinds }) => meant !== undefined && kinds.includes(meant));
  report({
    check: 'unknown-kind',
    message: `Kubernetes has no kind ${kind} in ${apiVersion}.`,
    fix: home
      ? `Did you mean ${meant} in ${home.apiVersion}?`
      : "A custom resource needs its CRD's group in `apiVersion`, as in cert-manager.io/v1.",
  });
}

function checkMetadata(object: KubeObject, refuse: (what: string, fix: string) => void): void {
  for (const key of Object.keys(object.metadata)) {
    if (!METADATA.includes(key)) refuse(`\`metadata.${key}\` is not a known field`, suggest(key, METADATA));
  }
  for (const key of isCustom(object) ? [] : ['name', 'namespace', 'labels', 'annotations']) {
    if (object[key] !== undefined) refuse(`\`${key}\` is outside \`metadata\``, 'Move it there.');
  }
  const { annotations } = object.metadata;
  const texts = isMap(annotations) ? Object.entries(annotations).flat() : [];
  const size = texts.reduce<number>((sum, text) => sum + (typeof text === 'string' ? Buffer.byteLength(text) : 0), 0);
  if (size > MAX_ANNOTATIONS) {
    refuse(`its annotations hold ${size} bytes, and the limit is 256 KiB`, 'Move the text to a ConfigMap.');
  }
}

function checkConfigMap(object: KubeObject, refuse: (what: string, fix: string) => void): void {
  if (object.spec !== undefined) refuse('a ConfigMap has no `spec`', 'Put `data` beside `metadata`.');
  let size = 0;
  for (const field of ['data', 'binaryData']) {
    const data = object[field] ?? {};
    if (data instanceof Placeholder) continue;
    if (!isMap(data)) return refuse(`\`${field}\` is ${describe(data)}`, 'It must be a plain object of texts.');
    for (const [key, value] of Object.entries(data)) {
      if (!fits(key, DATA_KEY)) refuse(`\`${field}\` has the key ${describe(key)}`, `A key is ${DATA_KEY.expected}.`);
      if (typeof value === 'string') size += Buffer.byteLength(value, field === 'data' ? 'utf8' : 'base64');
      else if (value !== null && !(value instanceof Placeholder)) {
        refuse(`\`${field}.${key}\` is ${describe(value)}`, 'It must be text. Use String() or JSON.stringify().');
      }
    }
  }
  if (size > MAX_DATA) refuse(`it holds ${size} bytes, and the limit is 1 MiB`, 'Split it, or use a volume.');
}

function checkSelector(object: KubeObject, report: Report): void {
  const selector = getPath(object, 'spec', 'selector', 'matchLabels');
  const template = getPath(object, 'spec', 'template', 'metadata');
  const labels = getPath(template, 'labels') ?? {};
  if (!isMap(selector) || !isMap(template) || !isMap(labels)) return;
  for (const [key, value] of Object.entries(selector)) {
    const actual = getKey(labels, key);
    if (typeof value !== 'string' || actual === value || actual instanceof Placeholder) continue;
    report({
      message: `${titleOf(object)} selects ${key}=${value}, and its pods do not have that label.`,
      fix: 'Make spec.template.metadata.labels agree with spec.selector.',
    });
  }
}
