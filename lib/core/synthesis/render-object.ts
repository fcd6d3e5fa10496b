// cdk8s copies an object in full before keelson sees it, and would never finish one that expands without bound.
import type { ApiObject, IResolver, JsonPatch } from 'cdk8s';
import { messageOf } from '../../values/describe';
import { EXPANSION_LIMITS, findExcess, type Excess } from '../../values/size-limits';
import type { Report } from '../validation/findings';

/** `undefined` once a problem has been reported. */
export function renderObject(construct: ApiObject, report: Report): object | undefined {
  let excess: Excess | undefined;
  let [visits, previousKey]: [number, unknown] = [0, undefined];
  const stopIf = (found: Excess | undefined): void => {
    if (!found) return;
    excess = found;
    throw new Error(found.what);
  };
  // A resolver is shown every value, also what a Lazy produces. That comes with the same key as the Lazy itself.
  const guard: IResolver = {
    resolve({ key, value }) {
      if (key.length === 0 || key === previousKey) stopIf(findExcess(value));
      previousKey = key;
      if (++visits <= EXPANSION_LIMITS.repeatedValues * 2) return;
      stopIf({ what: 'it has millions of values, which no cluster can store', fix: 'Give each part once.' });
    },
  };
  const { resolvers = [] } = construct.node.root as { resolvers?: IResolver[] };
  resolvers.unshift(guard);
  try {
    for (const patch of patchesOf(construct)) stopIf(findExcess({ ...patch }));
    return construct.toJson() as object;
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

/** No resolver sees them, and neither cdk8s nor `PlainObject` has a public way to them. */
function patchesOf(construct: ApiObject): JsonPatch[] {
  const { patches = [], jsonPatches = [] } = construct as unknown as Partial<Record<string, JsonPatch[]>>;
  return [...patches, ...jsonPatches];
}
