import type { ApiObject } from 'cdk8s';
import { groupOf, isClusterScoped, isCustom, isKind, RBAC_GROUP, type KubeObject } from '../../kubernetes/kinds';
import {
  API_VERSION,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  KIND,
  LABEL_KEY,
  LABEL_VALUE,
  PATH_SEGMENT,
} from '../../kubernetes/names';
import type { Format } from '../../kubernetes/names';
import { isMeantAsSecret } from '../../kubernetes/secret-fields';
import { isCiphertext } from '../../kubernetes/sops';
import { isMap, type Tree, type TreeMap } from '../../values/json';
import { peekState } from '../model/construct-state';
import type { Draft } from '../model/draft';
import { LOCAL } from '../model/units';
import { Deferred } from '../tokens/deferred';
import { capture } from '../validation/capture';
import type { Report } from '../validation/findings';
import { checkLiteralSecrets } from '../validation/literal-secrets';
import { checkObject } from '../validation/object-rules';
import { anyText, either, mapOf, matching, read, text, unquoted, type Shape } from '../validation/shapes';
import { sopsProblem } from '../validation/sops-rules';
import { renderObject } from './render-object';

const token = matching('a token', () => true);
const orToken = (shape: Shape): Shape =>
  either((value) => value instanceof Deferred || isCiphertext(value), token, shape);
const LABELS = mapOf(LABEL_KEY, orToken(text(LABEL_VALUE)));
const ANNOTATIONS = mapOf(LABEL_KEY, orToken(anyText));

/** Adds a cdk8s object to the draft. Returns false if it cannot be rendered, or has no valid kind and name. */
export function addObject(draft: Draft, construct: ApiObject): boolean {
  const report: Report = (problem) => draft.report(construct, problem);
  const json = renderObject(construct, report);
  if (!json) return false;

  // cdk8s turns a null in a list into undefined.
  const { tree, placeholders } = capture(json, construct.kind, report, true);
  for (const [path, value] of placeholders) {
    if (value instanceof Deferred) draft.useToken(construct, path);
    else
      report({ message: `${path} is a reference, which only an addon's values can hold.`, fix: 'Give a plain value.' });
  }
  const undecryptable = sopsProblem(tree, draft.target._profile.writesManifests);
  if (undecryptable) report(undecryptable);
  // A problem without a check's name cannot be switched off, and any further finding would only follow from it.
  if (undecryptable && !undecryptable.check) return false;
  const object = withCheckedIdentity(tree, report);
  checkLiteralSecrets(object, report);
  if (!object.apiVersion || !object.kind || !object.metadata.name) return false;
  checkObject(object, report);
  const { lifecycle, hub } = peekState(construct) ?? {};
  const destination = hub ? LOCAL : draft.target._destination;
  draft.units.push({ type: 'object', construct, destination, after: [], object, ...lifecycle });
  return true;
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

  // A Chart sets its namespace on cluster-scoped objects too. A missing namespace is filled in, since installers
  // differ.
  if (!isClusterScoped(type) && (namespace !== undefined || !isCustom(type))) {
    metadata.namespace = read(text(DNS_LABEL), known(namespace) ?? 'default', 'metadata.namespace', report);
  }
  const reportWithoutValues = isMeantAsSecret(type) ? unquoted(report) : report;
  if (labels) metadata.labels = read(orToken(LABELS), labels, 'metadata.labels', reportWithoutValues);
  if (annotations)
    metadata.annotations = read(orToken(ANNOTATIONS), annotations, 'metadata.annotations', reportWithoutValues);
  return { ...tree, ...type, metadata: { ...metadata, ...rest } } as unknown as KubeObject;
}
