// BGP settings that MetalLB's CRDs allow, and that its webhook refuses. The rules read objects, so a team's own count too.
import { Deferred, type PlannedObject, type Problem, type RuleContext } from '../../extend';
import { parseRange } from '../../kubernetes/ip-addresses';
import { titleOf } from '../../kubernetes/kinds';
import { compact, pairs } from '../../values/collections';
import { getPath, isMap, listAt, same, type TreeMap } from '../../values/json';
import { objectsOf } from '../value-lookup';
import { declaredPools, isAdvertisedBy } from './pool-rules';

const FRR_ONLY = `bfdProfile keepaliveTime vrf connectTime enableGracefulRestart disableMP dualStackAddressFamily
  dynamicASN interface localASN`.split(/\s+/);
const USE_FRR = "Set frrk8s.enabled in MetalLB's values.";

function specOf({ manifest }: PlannedObject): TreeMap {
  return isMap(manifest.spec) ? (manifest.spec as TreeMap) : {};
}

function refusal(about: PlannedObject, why: string, fix: string): Problem {
  return { check: 'bgp', message: `${titleOf(about.manifest)} ${why}, which MetalLB refuses.`, fix };
}

/** @param values Those of the target's MetalLB. */
export function checkBgp(context: RuleContext, values: TreeMap): void {
  const usesFrr = Boolean(
    getPath(values, 'speaker', 'frr', 'enabled') ||
    ['enabled', 'external'].some((key) => getPath(values, 'frrk8s', key)),
  );
  const peers = objectsOf(context, 'metallb.io', 'BGPPeer');
  for (const peer of peers) checkPeer(context, peer, usesFrr);
  for (const [earlier, peer] of pairs(peers)) context.report(peer, conflicts(earlier, peer, usesFrr));
  for (const advertisement of objectsOf(context, 'metallb.io', 'BGPAdvertisement'))
    context.report(advertisement, advertisementProblems(context, advertisement, usesFrr));
}

function checkPeer(context: RuleContext, peer: PlannedObject, usesFrr: boolean): void {
  const spec = specOf(peer);
  const { peerAddress: address, peerASN, myASN } = spec;
  const secretName = getPath(spec, 'passwordSecret', 'name');
  const secret = objectsOf(context, '', 'Secret').find(
    ({ manifest: { metadata } }) =>
      metadata.name === secretName && metadata.namespace === peer.manifest.metadata.namespace,
  );
  const oneOf = (first: string, second: string): Problem | false =>
    Boolean(spec[first]) === Boolean(spec[second]) &&
    refusal(peer, `has both or neither of ${first} and ${second}`, 'Give one of them.');
  const unsupported = usesFrr ? undefined : FRR_ONLY.find((field) => spec[field]);
  context.report(
    peer,
    compact<Problem>([
      oneOf('peerAddress', 'interface'),
      oneOf('peerASN', 'dynamicASN'),
      Boolean(spec.password && secretName) && refusal(peer, 'has both password and passwordSecret', 'Remove password.'),
      secret !== undefined &&
        secret.manifest.type !== 'kubernetes.io/basic-auth' &&
        refusal(
          peer,
          'has its password in a Secret of another type than kubernetes.io/basic-auth',
          'Give it that `type`.',
        ),
      spec.ebgpMultiHop === true &&
        same(peerASN, myASN) &&
        refusal(peer, 'has multi-hop within one AS', 'Remove `multiHop`: such a session needs none.'),
      unsupported && refusal(peer, `has ${unsupported} without FRR`, USE_FRR),
    ]),
  );
  if (!address) return;
  const value = String(address instanceof Deferred ? address.token : address);
  const fix = 'Give one IP address without a port or a prefix length, such as 192.0.2.1.';
  context.require(peer, { is: 'an address', value, ...refusal(peer, `has the address "${value}"`, fix) });
}

/** Peers with different selectors may never meet on a node. */
function conflicts(earlier: PlannedObject, peer: PlannedObject, usesFrr: boolean): Problem[] {
  const [a, b] = [specOf(earlier), specOf(peer)];
  const other = titleOf(earlier.manifest);
  if (same(a, b)) return [refusal(peer, `is the same as ${other}`, 'Remove one of them.')];
  const meet = !a.nodeSelectors || !b.nodeSelectors || same(a.nodeSelectors, b.nodeSelectors);
  if (usesFrr && meet && ['peerAddress', 'interface', 'vrf'].every((field) => same(a[field], b[field])))
    return [refusal(peer, `has the same address as ${other} on the same nodes`, 'Remove one of them.')];
  const differing = ['routerID', ...(a.vrf === b.vrf ? ['myASN'] : [])].find((field) => !same(a[field], b[field]));
  return usesFrr && meet && differing
    ? [refusal(peer, `has another ${differing} than ${other} on the same nodes`, 'Give both the same.')]
    : [];
}

function advertisementProblems(context: RuleContext, advertisement: PlannedObject, usesFrr: boolean): Problem[] {
  const spec = specOf(advertisement);
  const pools = spec.ipAddressPoolSelectors
    ? []
    : declaredPools(context).filter(({ name }) => isAdvertisedBy(spec, name));
  const ranges = pools.flatMap(({ addresses }) => addresses);
  const ipv6 = ranges.find((range) => /^[\da-f]*:/i.test(range));
  const smaller = ranges.find((range) => lacksPrefix(range, spec.aggregationLength));
  const communities = listAt(spec, 'communities').filter((each) => typeof each === 'string');
  const isLarge = communities.some((community) => community.startsWith('large:'));
  const tooHigh = communities.find(
    (each) => /^\d+:\d+$/.test(each) && each.split(':').some((part) => Number(part) > 65535),
  );
  const aliases = objectsOf(context, 'metallb.io', 'Community').flatMap(({ manifest }) =>
    listAt(manifest.spec, 'communities').map((each) => getPath(each, 'name')),
  );
  const unknown = communities.find((each) => !each.includes(':') && !aliases.includes(each));
  const hasPeers = objectsOf(context, 'metallb.io', 'BGPPeer').length > 0;
  // Peers and aliases may be added outside the model.
  const lacks = (what: string, fix: string): Problem => {
    return {
      check: 'bgp',
      severity: 'warning',
      message: `${titleOf(advertisement.manifest)} needs ${what}, which the model lacks.`,
      fix,
    };
  };
  return compact<Problem>([
    !usesFrr &&
      ipv6 &&
      refusal(advertisement, `announces ${ipv6} without FRR`, `${USE_FRR} Or give the pool \`bgp: false\`.`),
    !usesFrr && isLarge && refusal(advertisement, 'has a large community without FRR', USE_FRR),
    tooHigh &&
      refusal(advertisement, `has the community ${tooHigh}`, 'Keep each part under 65536, or write large:A:B:C.'),
    unknown && lacks(`a Community with the alias "${unknown}"`, 'Give its number, such as 65535:65281 for no-export.'),
    !hasPeers && lacks('a peer', 'Call `addPeer`.'),
    smaller && refusal(advertisement, `announces a wider prefix than ${smaller}`, 'Give a longer `aggregationLength`.'),
  ]);
}

/** Whether an IPv4 range holds no whole prefix of that length. */
function lacksPrefix(text: string, length: unknown): boolean {
  const range = typeof length === 'number' && length <= 32 && parseRange(text);
  if (!range || range.bits !== 32) return false;
  const size = 2n ** BigInt(32 - Math.trunc(length));
  return ((range.first + size - 1n) / size + 1n) * size - 1n > range.last;
}
