// A stack's Terraform JSON, read back into releases and Kubernetes objects.
import { posix } from 'node:path';
import { patchesOf } from '../../charts/object-patches';
import { ACCOUNTS_AS_USERS, RBAC_GROUP } from '../../kubernetes/kinds';
import { mapValues } from '../../values/collections';
import { getPath, isMap, listAt, mapAt, textAt, without, type Json, type JsonMap } from '../../values/json';
import { mergeAll } from '../../values/merge';
import { MASK } from '../../values/secret-heuristics';
import { chartAt, chartRefOf, valuesFrom } from './applications';
import { plain } from './changes';
import { isKept, tryValues } from './objects';
import type { AddonItem, Installer, ObjectItem, Placed, Side } from './types';

const TERRAFORM: Installer = {
  name: 'terraform',
  format: 'terraform',
  onProtectedRemoval: 'the plan is refused or it stays in the cluster',
  // Terraform moves the release to its new address, or refuses the plan.
  keepsRenamedRelease: true,
  protectsOutsideObject: true,
  address: ['Terraform address', 'the plan is refused until its state has been moved'],
};

const CARRIER_CHART = './keelson-object';
/** The prefix of the helper blocks that keelson adds for other resources. */
const HELPER = 'keelson__';
const GUARD = 'holds-data';
const META_ARGUMENTS = ['//', 'depends_on', 'lifecycle', 'provider'];
const SENSITIVE = /sensitive|password|_wo$/;

const TYPED_KINDS: Readonly<Record<string, readonly string[]>> = {
  v1: ['Namespace', 'Secret', 'ConfigMap', 'ServiceAccount'],
  [`${RBAC_GROUP}/v1`]: ['Role', 'ClusterRole', 'RoleBinding', 'ClusterRoleBinding'],
  'networking.k8s.io/v1': ['Ingress'],
};
const LIST_BLOCKS = ['rule', 'subject', 'path', 'secret', 'image_pull_secret'];
const USERS_KEYS = ['labels', 'annotations', 'data', 'binary_data', 'match_labels'];
const SECRET_ENTRY = /("(?:[^"\\]|\\.)*") = ("(?:[^"\\]|\\["\\nrt]|\\u[\da-f]{4})*"|var\.[\w-]+)/g;

export function isStack(value: unknown): value is JsonMap {
  return isMap(value) && !('kind' in value) && ['//', 'resource', 'terraform'].some((key) => isMap(value[key]));
}

export function readStack(stack: JsonMap, folder: string): Side {
  const target = textAt(stack, '//', 'metadata', 'stackName');
  const guards = Object.keys(mapAt(stack, 'resource', 'terraform_data')).filter((name) => name.endsWith(GUARD));
  const prefixes = guards.map((name) => name.slice(0, -GUARD.length)).filter(Boolean);
  const addons: AddonItem[] = [];
  const objects: ObjectItem[] = [];
  const foreign = (kind: string, name: string, body: JsonMap): void => {
    const object = { apiVersion: 'terraform/v1', kind, metadata: { name }, ...body };
    objects.push({ target, destination: '', installer: TERRAFORM, protected: false, foreign: true, object });
  };

  for (const [type, resources] of Object.entries(mapAt(stack, 'resource'))) {
    for (const name of Object.keys(mapAt(resources)).filter((each) => !each.startsWith(HELPER))) {
      const resource = mapAt(resources, name);
      const place: Placed = {
        target,
        destination: textAt(resource, 'provider').split('.')[1] ?? '',
        installer: TERRAFORM,
        address: `${type}.${name}`,
        protected: getPath(resource, 'lifecycle', 'prevent_destroy') === true,
      };
      const object = type === 'helm_release' ? carriedObject(resource) : typedObject(type, resource);
      if (object) {
        const implied = type === 'helm_release' && !resource.values;
        objects.push({ ...place, object, protected: place.protected || implied || isKept(object) });
      } else if (type === 'helm_release') {
        const prefix = prefixes.find((each) => name.startsWith(each)) ?? '';
        addons.push({
          ...place,
          name: name.slice(prefix.length).replace(/^_/, ''),
          ...release(name, resource, folder),
        });
      } else if (type !== 'terraform_data' || !guards.includes(name)) {
        foreign(type, name, { attributes: without(resource, '//') });
      }
    }
  }
  for (const name of Object.keys(mapAt(stack, 'variable'))) {
    const { default: value = null, sensitive = false } = mapAt(stack, 'variable', name);
    foreign('variable', name, { sensitive, ...(sensitive ? { attributes: { default: value } } : { default: value }) });
  }
  return { addons, objects };
}

function release(name: string, resource: JsonMap, folder: string): Omit<AddonItem, keyof Placed | 'name'> {
  const documents = listAt(resource, 'values').map((text) => valuesFrom(yamlOf(textAt(text))));
  const problem = documents.find((each) => each.problem)?.problem;
  const rest = without(resource, '//', 'name', 'namespace', 'repository', 'chart', 'version', problem ? '' : 'values');
  const waits = listAt(resource, 'depends_on').filter((address) => !textAt(address).includes(`.${HELPER}crds_`));
  const patches = patchesOf(JSON.parse(unescape(JSON.stringify(resource.postrender ?? null))) as Json);
  const real = {
    ...without(rest, 'depends_on', patches ? 'postrender' : ''),
    ...(rest.set && { set: JSON.parse(unescape(JSON.stringify(rest.set))) as Json }),
    ...(patches && { kustomize: { patches } }),
    ...(waits.length > 0 && { depends_on: waits }),
    address: `helm_release.${name}`,
  };
  const repository = textAt(resource, 'repository');
  const [chart, version] = [textAt(resource, 'chart'), textAt(resource, 'version')];
  const isLocal = /^\.\.?(\/|$)/.test(repository || chart);
  return {
    chart: isLocal
      ? { repoUrl: posix.join(folder, repository, posix.dirname(chart)), chart: posix.basename(chart), version }
      : chartRefOf(repository, chart, '', version),
    release: {
      ...chartAt(repository, chart),
      version,
      namespace: textAt(resource, 'namespace') || 'default',
      releaseName: textAt(resource, 'name'),
    },
    delivery: { real, shown: mapValues<Json, Json>(real, (value, key) => (SENSITIVE.test(key) ? MASK : value)) },
    ...(problem ? { problem } : { values: plain(mergeAll(documents.map(({ values }) => values?.real ?? {}))) }),
  };
}

function unescape(template: string): string {
  return template.replace(/([$%])\1\{/g, '$1{');
}

/** Converts a template to YAML. A value that only Terraform will know becomes the text of its expression. */
function yamlOf(template: string): string {
  const deferred = /(?<!\$)\$\{replace\(jsonencode\((.*)\), "\\u0085", "\\\\u0085"\)\}$/gm;
  return unescape(template.replace(deferred, (_, expression: string) => JSON.stringify(`\${${expression}}`)));
}

function carriedObject(resource: JsonMap): JsonMap | undefined {
  if (resource.chart !== CARRIER_CHART) return undefined;
  const [values] = listAt(resource, 'values');
  if (!values) return { apiVersion: 'v1', kind: 'Namespace', metadata: { name: textAt(resource, 'namespace') } };
  const object = tryValues(textAt(tryValues(yamlOf(textAt(values))), 'manifest'));
  return isMap(object) && object.kind ? object : undefined;
}

function typedObject(type: string, resource: JsonMap): JsonMap | undefined {
  const kind = camelCase(/^kubernetes(_.*?)(_v1)?$/.exec(type)?.[1] ?? '');
  const apiVersion = Object.keys(TYPED_KINDS).find((version) => TYPED_KINDS[version]?.includes(kind));
  if (!apiVersion) return undefined;
  const secretKeys = kind === 'Secret' ? Object.keys(resource).filter((key) => /^(binary_)?data/.test(key)) : [];
  const object = { apiVersion, kind, ...fieldsOf(without(resource, ...META_ARGUMENTS, ...secretKeys)) };
  if (kind !== 'Secret') return withAccounts(object);
  const data = (key: string): JsonMap => secretData(resource[`${key}_wo`] ?? resource[key] ?? {});
  return { ...object, stringData: data('data'), data: data('binary_data') };
}

/** keelson writes the data as one expression. If that has more than literals and variables, it is compared whole. */
function secretData(data: Json): JsonMap {
  if (isMap(data)) return data;
  const entries = [...textAt(data).matchAll(SECRET_ENTRY)];
  if (`\${{ ${entries.map(([entry]) => entry).join(', ')} }}` !== data) return { '*': data };
  const unquote = (value: string): string => (value.startsWith('"') ? (JSON.parse(value) as string) : value);
  return Object.fromEntries(entries.map(([, key = '', value = '']) => [key.slice(1, -1), unquote(value)]));
}

function camelCase(name: string): string {
  return name.replace(/_urls$/, 'URLs').replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

function fieldsOf(block: JsonMap, verbatim = false): JsonMap {
  const convert = (value: Json, key: string): Json => {
    if (Array.isArray(value)) return value.map((item) => convert(item, key));
    if (isMap(value)) return fieldsOf(value, USERS_KEYS.includes(key));
    return typeof value === 'string' ? unescape(value) : value;
  };
  const entries = Object.entries(block).flatMap(([key, value]): [string, Json][] => {
    if (verbatim) return [[unescape(key), convert(value, key)]];
    if (key === 'namespace' && value === '') return [];
    return [[camelCase(key) + (Array.isArray(value) && LIST_BLOCKS.includes(key) ? 's' : ''), convert(value, key)]];
  });
  return Object.fromEntries(entries);
}

/** Converts back the service accounts that were written as users for the Kubernetes provider. */
function withAccounts(object: JsonMap): JsonMap {
  if (!getPath(object, 'metadata', 'annotations', ACCOUNTS_AS_USERS)) return object;
  const subjects = listAt(object, 'subjects').map((subject): Json => {
    const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(textAt(subject, 'name')) ?? [];
    return namespace && name ? { kind: 'ServiceAccount', name, namespace } : subject;
  });
  return { ...object, subjects };
}
