// Random models whose objects name each other, and that have no `dependsOn`.
import type { Construct } from 'constructs';
import { Addon } from '../../lib';
import * as m from './manifests';

type Loose = ReturnType<typeof JSON.parse>;

export interface RandomModel {
  /** The name of its namespace, and the start of its cluster-wide names. */
  readonly id: string;
  readonly objects: readonly Loose[];
  build(cluster: Construct): void;
}

export interface Hazards {
  /** Gives some objects a sync wave or a hook by hand, at random. */
  readonly byHand?: boolean;
  /** Lets a store or an issuer read a Secret that may be made from it. */
  readonly circles?: boolean;
}

/** The numbers of a linear congruential generator, as fractions. */
export function randomNumbers(seed: number): () => number {
  let state = Math.imul(seed, 2654435761);
  return () => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) / 2 ** 24;
}

export function randomModel(seed: number, { byHand, circles }: Hazards = {}): RandomModel {
  const id = `m${seed}`;
  const random = randomNumbers(seed);
  const chance = (odds: number) => random() < odds;
  const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)]!;
  const objects: Loose[] = [];
  /** Adds between `least` and `most` objects, and returns their names. */
  const some = (stem: string, least: number, most: number, make: (place: string, name: string) => Loose) =>
    Array.from({ length: least + Math.floor(random() * (most - least + 1)) }, (_, index) => {
      const name = `${id}-${stem}${index}`;
      objects.push(make(`${id}/${name}`, name));
      return name;
    });

  const maps = some('map', 1, 2, (place) => m.manifest('v1', 'ConfigMap', place));
  const secrets = some('secret', 1, 1, (place) => m.manifest('v1', 'Secret', place));
  const credential = (own: string) => (circles && chance(0.5) ? `${id}-${own}0` : pick(secrets));
  const stores = some('store', 1, 2, (place) => m.store(place, chance(0.6) ? credential('fetched') : undefined));
  secrets.push(...some('fetched', 1, 2, (place) => m.externalSecret(place, pick(stores))));
  const issuers = some('issuer', 1, 1, (place) =>
    m.issuer(place, chance(0.5) ? { ca: { secretName: credential('cert') } } : undefined),
  );
  secrets.push(...some('cert', 1, 2, (place) => m.certificate(place, pick(issuers))));
  const accounts = some('account', 1, 1, (place) => m.manifest('v1', 'ServiceAccount', place));
  const classes = some('class', 1, 2, (_, name) => m.storageClass(name, pick(['Immediate', 'WaitForFirstConsumer'])));
  const claims = some('claim', 0, 2, (place) => m.claim(place, pick(classes)));

  const unmounted = [...claims];
  const pod = () => ({
    ...m.mounting(
      ...secrets.filter(() => chance(0.3)).map(m.ofSecret),
      ...maps.filter(() => chance(0.4)).map((name) => ({ configMap: { name } })),
      ...[...unmounted.splice(0), ...claims.filter(() => chance(0.2))].map(m.ofClaim),
    ),
    ...(chance(0.5) && { serviceAccountName: pick(accounts) }),
  });
  some('web', 1, 2, (place) => m.deployment(place, pod()));
  some('job', 0, 1, (place) => m.job(place, pod()));

  const pools = some('pool', 1, 1, m.pool);
  const balancer = (place: string) =>
    m.annotate(m.service(place, { type: 'LoadBalancer' }), { 'metallb.io/address-pool': pick(pools) });
  const services = some('service', 1, 1, (place) => (chance(0.5) ? balancer(place) : m.service(place)));
  const [ingressClassName] = some('ingress', 1, 1, (_, name) => m.ingressClass(name));
  const tls = [{ secretName: pick(secrets) }];
  some('route', 0, 1, (place) => m.ingress(place, { ingressClassName, tls }, pick(services)));
  const [project] = some('project', 0, 1, (_, name) => m.project(name));

  const placed = objects.map((object) => {
    if (byHand && object.kind === 'Job' && chance(0.3))
      return m.annotate(object, { 'argocd.argoproj.io/hook': 'PreSync' });
    return byHand && chance(0.35) ? m.inWave(pick([0, 1, 2]), object) : object;
  });
  const shuffled = placed
    .map((object) => [random(), object])
    .sort(([a], [b]) => a - b)
    .map(([, object]) => object);
  return {
    id,
    objects: shuffled,
    build(cluster) {
      const chart = { chart: 'workload', repoUrl: 'https://charts.example.com', version: '1.0.0', namespace: id };
      if (project) new Addon(cluster, `${id}-addon`, { ...chart, project });
      for (const object of shuffled) m.add(cluster, object);
    },
  };
}
