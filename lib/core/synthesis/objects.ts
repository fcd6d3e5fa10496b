import type { ApiObject } from 'cdk8s';
import { isClusterScoped, isCustom, nameFormatOf, type KubeObject } from '../../kubernetes/kinds';
import { API_VERSION, KIND } from '../../kubernetes/names';
import { isMap, setKey, type Tree, type TreeMap } from '../../values/json';
import { peekState } from '../model/construct-state';
import type { Draft } from '../model/draft';
import { LOCAL, type ObjectUnit } from '../model/units';
import { Deferred } from '../tokens/deferred';
import { capture } from '../validation/capture';
import type { Report } from '../validation/findings';
import { checkLiteralSecrets } from '../validation/literal-secrets';
import { labelName, read, text } from '../validation/shapes';
import { sopsProblem } from '../validation/sops-rules';
import { renderObject } from './render-object';

const [API_VERSION_TEXT, KIND_TEXT] = [text(API_VERSION), text(KIND)];

/** Adds a cdk8s object to the draft. Returns false if it cannot be rendered, or has no valid kind and name. */
export function addObject(draft: Draft, construct: ApiObject): boolean {
  let malformed = false;
  const report: Report = (problem) => {
    malformed ||= problem.check === undefined;
    draft.report(construct, problem);
  };
  const rendered = renderObject(construct, report);
  if (!rendered) return false;
  const tree = rendered.isOrdinary ? (rendered.json as TreeMap) : captured(draft, construct, rendered.json, report);
  const undecryptable = sopsProblem(tree, draft.target._profile);
  if (undecryptable) report(undecryptable);
  // A problem without a check's name cannot be switched off, and any further finding would only follow from it.
  if (undecryptable && !undecryptable.check) return false;
  const { lifecycle, hub } = peekState(construct) ?? {};
  const deferredName = lifecycle?.linger ? takeDeferredName(tree, construct.name) : undefined;
  const object = withCheckedIdentity(tree, report);
  checkLiteralSecrets(object, report);
  if (!object.apiVersion || !object.kind || !object.metadata.name) return false;
  const destination = hub ? LOCAL : draft.target._destination;
  const unit: ObjectUnit = {
    type: 'object',
    construct,
    destination,
    after: [],
    object,
    malformed,
    deferredName,
    roughSize: rendered.roughSize,
  };
  draft.units.push(Object.assign(unit, lifecycle));
  return true;
}

function captured(draft: Draft, construct: ApiObject, json: object, report: Report): TreeMap {
  // cdk8s turns a null in a list into undefined.
  const { tree, placeholders } = capture(json, construct.kind, report, { holesAreNull: true });
  for (const [path, value] of placeholders) {
    if (value instanceof Deferred) draft.useToken(construct, path);
    else
      report({ message: `${path} is a reference, which only an addon's values can hold.`, fix: 'Give a plain value.' });
  }
  return tree;
}

/** An object that is named after its content, and that outlives each change of name, may have a token in its name. */
function takeDeferredName({ metadata }: TreeMap, knownName: string): Deferred | undefined {
  if (!isMap(metadata) || !(metadata.name instanceof Deferred)) return undefined;
  const { name } = metadata;
  metadata.name = knownName;
  return name;
}

/** Changes the tree in place. */
function withCheckedIdentity(tree: TreeMap, report: Report): KubeObject {
  const apiVersion = read(API_VERSION_TEXT, tree.apiVersion, 'apiVersion', report) as string;
  const kind = read(KIND_TEXT, tree.kind, 'kind', report) as string;
  const type = { apiVersion, kind };
  const own = isMap(tree.metadata) ? tree.metadata : {};
  const { name, namespace } = own;
  const known = (value: Tree | undefined): unknown => (value instanceof Deferred ? value.token : value);
  const metadata: Record<string, unknown> = {
    name: read(text(nameFormatOf(type)), known(name), 'metadata.name', report),
  };

  // A Chart sets its namespace on cluster-scoped objects too. A missing namespace is filled in, since installers
  // differ. The API server reads the empty text as a missing one.
  const given = namespace === '' ? undefined : known(namespace);
  if (!isClusterScoped(type) && (given !== undefined || !isCustom(type))) {
    metadata.namespace = read(labelName, given ?? 'default', 'metadata.namespace', report);
  }
  for (const key in own) if (key !== 'name' && key !== 'namespace') setKey(metadata, key, own[key]);
  return Object.assign(tree, type, { metadata }) as unknown as KubeObject;
}
