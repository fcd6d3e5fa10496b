import type { ApiObject } from 'cdk8s';
import { isMap, type Tree, type TreeMap } from '../../values/json';
import { capture } from '../validation/capture';
import { Deferred } from '../tokens/deferred';
import type { Draft } from '../model/draft';
import type { Report } from '../validation/findings';
import { groupOf, isClusterScoped, isCustom, isKind, RBAC_GROUP, type KubeObject } from '../../kubernetes/kinds';
import { checkLiteralSecrets } from '../validation/literal-secrets';
import {
  API_VERSION,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  KIND,
  LABEL_KEY,
  LABEL_VALUE,
  PATH_SEGMENT,
} from '../../kubernetes/names';
import { peekNotes } from '../model/construct-state';
import { checkObject } from '../validation/object-rules';
import { LOCAL } from '../model/units';
import { renderObject } from './render-object';
import { isMeantAsSecret } from '../../kubernetes/secret-fields';
import { anyText, either, mapOf, matching, read, text, unquoted, type Format, type Shape } from '../validation/shapes';

const token = matching('a token', () => true);
const orToken = (shape: Shape): Shape => either((value) => value instanceof Deferred, token, shape);
const LABELS = mapOf(LABEL_KEY, orToken(text(LABEL_VALUE)));
const ANNOTATIONS = mapOf(LABEL_KEY, orToken(anyText));

/** Takes a cdk8s object into the plan. */
export function addObject(draft: Draft, construct: ApiObject): void {
  const report: Report = (problem) => draft.report(construct, problem);
  const json = renderObject(construct, report);
  if (!json) return;

  // cdk8s turns a null in a list into undefined.
  const { tree, placeholders } = capture(json, construct.kind, report, true);
  for (const [path, value] of placeholders) {
    if (value instanceof Deferred) draft.useToken(construct, path);
    else
      report({ message: `${path} is a reference, which only an addon's values can hold.`, fix: 'Give a plain value.' });
  }
  const object = withCheckedIdentity(tree, report);
  checkObject(object, report);
  checkLiteralSecrets(object, report);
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
  const discreet = isMeantAsSecret(type) ? unquoted(report) : report;
  if (labels) metadata.labels = read(orToken(LABELS), labels, 'metadata.labels', discreet);
  if (annotations) metadata.annotations = read(orToken(ANNOTATIONS), annotations, 'metadata.annotations', discreet);
  return { ...tree, ...type, metadata: { ...metadata, ...rest } } as unknown as KubeObject;
}
