import type { ApiObject } from 'cdk8s';
import { getPath, isMap, type Tree, type TreeMap } from '../values/json';
import { capture } from './capture';
import { Deferred } from './deferred';
import type { Draft } from './draft';
import { messageOf, type Report } from './findings';
import { groupOf, isClusterScoped, isCustom, isKind, RBAC_GROUP, titleOf, type KubeObject } from './kinds';
import { API_VERSION, DNS_LABEL, DNS_SUBDOMAIN, KIND, LABEL_KEY, LABEL_VALUE, PATH_SEGMENT } from './names';
import { peekNotes } from './notes';
import { checkObject } from './object-rules';
import { LOCAL } from './plan';
import { anyText, either, mapOf, matching, read, text, type Format, type Shape } from './shapes';

const token = matching('a token', () => true);
const orToken = (shape: Shape): Shape => either((value) => value instanceof Deferred, token, shape);
const LABELS = mapOf(LABEL_KEY, orToken(text(LABEL_VALUE)));
const ANNOTATIONS = mapOf(LABEL_KEY, orToken(anyText));

/** Takes a cdk8s object into the plan. */
export function addObject(draft: Draft, construct: ApiObject): void {
  const report: Report = (problem) => draft.report(construct, problem);
  let json: object;
  try {
    json = construct.toJson() as object;
  } catch (error) {
    return report({
      message: `cdk8s cannot render it: ${messageOf(error)}`,
      fix: 'Give it only JSON values and valid patches. Terraform tokens work only under a TerraformTarget.',
    });
  }

  // cdk8s turns a null in a list into undefined.
  const { tree, placeholders } = capture(json, construct.kind, report, true);
  for (const [path, value] of placeholders) {
    if (value instanceof Deferred) draft.useToken(construct, path);
    else
      report({ message: `${path} is a reference, which only an addon's values can hold.`, fix: 'Give a plain value.' });
  }
  const object = withCheckedIdentity(tree, report);
  checkObject(object, report);
  if (isKind(object, '', 'Secret')) checkSecretData(object, report);
  const { lifecycle, hub } = peekNotes(construct) ?? {};
  draft.units.push({
    type: 'object',
    construct,
    destination: hub ? LOCAL : draft.target._destination,
    after: [],
    object,
    ...lifecycle,
  });
}

function nameFormat(type: Pick<KubeObject, 'apiVersion' | 'kind'>): Format {
  if (groupOf(type) === RBAC_GROUP) return PATH_SEGMENT;
  return isKind(type, '', 'Namespace') || isKind(type, '', 'Service') ? DNS_LABEL : DNS_SUBDOMAIN;
}

function withCheckedIdentity(tree: TreeMap, report: Report): KubeObject {
  const apiVersion = read(text(API_VERSION), tree.apiVersion, 'apiVersion', report) as string;
  const kind = read(text(KIND), tree.kind, 'kind', report) as string;
  const type = { apiVersion, kind };
  const { name, namespace, labels, annotations, ...rest } = isMap(tree.metadata) ? tree.metadata : ({} as TreeMap);
  const known = (value: Tree | undefined): unknown => (value instanceof Deferred ? value.token : value);
  const metadata: Record<string, unknown> = {
    name: read(text(nameFormat(type)), known(name), 'metadata.name', report),
  };

  // A Chart stamps its namespace on cluster-scoped objects too. And each installer has its own idea of a missing one.
  if (!isClusterScoped(type) && (namespace !== undefined || !isCustom(type))) {
    metadata.namespace = read(text(DNS_LABEL), known(namespace) ?? 'default', 'metadata.namespace', report);
  }
  if (labels) metadata.labels = read(orToken(LABELS), labels, 'metadata.labels', report);
  if (annotations) metadata.annotations = read(orToken(ANNOTATIONS), annotations, 'metadata.annotations', report);
  return { ...tree, ...type, metadata: { ...metadata, ...rest } } as unknown as KubeObject;
}

function checkSecretData(secret: KubeObject, report: Report): void {
  const keys = ['data', 'stringData'].flatMap((field) => {
    const data = getPath(secret, field);
    return isMap(data) ? Object.keys(data).filter((key) => !(data[key] instanceof Deferred)) : [];
  });
  if (keys.length === 0) return;
  report({
    check: 'literal-secret',
    message: `${titleOf(secret)} holds literal data (${keys.join(', ')}), which would be written to the output.`,
    fix: 'Use a ManagedSecret with a SecretRef for each key.',
  });
}
