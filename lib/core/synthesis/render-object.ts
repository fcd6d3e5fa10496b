// cdk8s copies a whole object before keelson sees it. This stops the copying of an object that expands without limit.
import type { ApiObject, IResolver, JsonPatch } from 'cdk8s';
import { isEncrypted } from '../../kubernetes/sops';
import { messageOf } from '../../values/describe';
import { EXPANSION_LIMITS, findExcess, type Excess } from '../../values/size-limits';
import type { Report } from '../validation/findings';
import { plainJsonOf, type Rendered } from './plain-json';

/** Returns the object as plain data, or reports a problem and returns `undefined`. */
export function renderObject(construct: ApiObject, report: Report): Rendered | undefined {
  const { resolvers = [] } = construct.node.root as { resolvers?: IResolver[] };
  const plain = plainJsonOf(construct, resolvers);
  if (plain && !isEncrypted(plain.json)) return plain;

  let excess: Excess | undefined;
  let [visits, previousKey]: [number, unknown] = [0, undefined];
  const stopIf = (found: Excess | undefined): void => {
    if (!found) return;
    excess = found;
    throw new Error(found.what);
  };
  // cdk8s shows a resolver every value. The result of a Lazy is shown with the same key as the Lazy itself.
  const guard: IResolver = {
    resolve({ key, value }) {
      if (key.length === 0 || key === previousKey) stopIf(findExcess(value));
      previousKey = key;
      if (++visits <= EXPANSION_LIMITS.repeatedValues * 2) return;
      stopIf({ what: 'it has millions of values, which no cluster can store', fix: 'Give each part once.' });
    },
  };
  resolvers.unshift(guard);
  try {
    for (const patch of patchesOf(construct)) stopIf(findExcess({ ...patch }));
    const json = construct.toJson() as object;
    return { json: isEncrypted(json) ? inGivenOrder(construct) : json };
  } catch (error) {
    if (excess) return void report({ message: `${construct.kind}: ${excess.what}.`, fix: excess.fix });
    return void report({
      message: `cdk8s cannot render it: ${messageOf(error)}`,
      fix: 'Give it only JSON values and valid patches. Terraform tokens work only under a TerraformTarget.',
    });
  } finally {
    resolvers.shift();
  }
}

/** SOPS's MAC depends on the order of the values. cdk8s sorts keys, unless this variable of its own is set. */
function inGivenOrder(construct: ApiObject): object {
  const { env } = process;
  if (env.CDK8S_DISABLE_SORT) return construct.toJson() as object;
  env.CDK8S_DISABLE_SORT = '1';
  try {
    return construct.toJson() as object;
  } finally {
    delete env.CDK8S_DISABLE_SORT;
  }
}

/** Reads an object's JSON patches from private fields. No resolver sees them, and there is no public accessor. */
function patchesOf(construct: ApiObject): JsonPatch[] {
  const { patches = [], jsonPatches = [] } = construct as unknown as Partial<Record<string, JsonPatch[]>>;
  return [...patches, ...jsonPatches];
}
