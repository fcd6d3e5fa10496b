// Each Kustomization has its own variables and its own SOPS key, and a target has one set of each.
import { takesVariables } from '../../../kubernetes/flux';
import { isEncrypted } from '../../../kubernetes/sops';
import { textAt } from '../../../values/json';
import { mostCommon } from '../settings';
import type { Applied, FluxCluster, Node } from './clusters';
import type { Variables } from './variables';

export function sopsSecretOf({ own }: Node): string | undefined {
  return textAt(own?.object, 'spec', 'decryption', 'secretRef', 'name') || undefined;
}

export function sharedSopsSecret({ nodes }: FluxCluster): string | undefined {
  return mostCommon(
    nodes.filter(({ own, objects }) => own && objects.some(({ object }) => isEncrypted(object))).map(sopsSecretOf),
  );
}

/** The usual holders of variables, among those that the target's Kustomizations can read from their namespace. */
export function sharedHolders({ nodes, namespace }: FluxCluster): Variables['holders'] | undefined {
  const isBeside = (of?: Applied): boolean => !of || textAt(of.object, 'metadata', 'namespace') === namespace;
  const names = new Set(
    nodes.flatMap(({ own, variables, objects }) => [
      ...(isBeside(own) ? (variables?.holders.map(({ name }) => name) ?? []) : []),
      ...objects.filter(isBeside).map(({ object }) => textAt(object, 'metadata', 'name')),
    ]),
  );
  const used = nodes.flatMap(({ objects, variables }) =>
    variables && objects.some(({ object }) => takesVariables(object)) ? [variables.holders] : [],
  );
  return mostCommon(used.filter((holders) => holders.length > 0 && holders.every(({ name }) => names.has(name))));
}
