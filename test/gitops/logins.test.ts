// An Application follows the Secrets from which Argo CD learns its repository's login and its cluster.
import type { Construct } from 'constructs';
import { Addon, ManagedSecret, SecretRef } from '../../lib';
import { CHART, outputOf, synth, underOperator } from '../support';
import * as m from '../support/manifests';

const PRIVATE = 'https://private.example.com/team/charts';
const STORE = { secretStore: { name: 'vault' } };
const LITERAL = { skipChecks: ['literal-secret' as const] };
const labelled = (type: string) => ({ 'argocd.argoproj.io/secret-type': type });

const setting = (type: string, body: object) =>
  m.inWave(5, m.manifest('v1', 'Secret', 'argocd/login', { metadata: { labels: labelled(type) }, ...body }));

function managedLogin(cluster: Construct, url: string): void {
  m.add(cluster, m.store('vault'));
  const data = { password: SecretRef.named('password') };
  new ManagedSecret(cluster, 'login', {
    namespace: 'argocd',
    labels: labelled('repository'),
    plainData: { url },
    data,
  });
}

test.each([
  ['repository', PRIVATE, PRIVATE, 6],
  ['repository', 'https://Private.example.com/team/charts.git', `${PRIVATE}/`, 6],
  ['repository', 'private.example.com/team', 'oci://private.example.com/team', 6],
  ['repo-creds', 'https://private.example.com/team/', PRIVATE, 6],
  ['repo-creds', PRIVATE, PRIVATE, 6],
  ['repository', 'https://private.example.com/team', PRIVATE, 0],
  ['repository', `${PRIVATE}2`, PRIVATE, 0],
  ['repository-write', PRIVATE, PRIVATE, 0],
])('with a %s Secret for %s in wave 5, an addon from %s is in wave %d', (type, url, repoUrl, wave) => {
  for (const body of [{ stringData: { url } }, { data: { url: btoa(url) } }]) {
    const output = synth(
      (cluster) => [m.add(cluster, setting(type, body)), new Addon(cluster, 'web', { ...CHART, repoUrl })],
      LITERAL,
    );
    expect([output.wave('Application', 'web'), output.warnings]).toEqual([wave, []]);
  }
});

test('a private addon follows the login that a public addon delivers', () => {
  const model = (cluster: Construct) => {
    new Addon(cluster, 'external-secrets', CHART);
    new Addon(cluster, 'web', { ...CHART, dependsOn: [new Addon(cluster, 'db', { ...CHART, repoUrl: PRIVATE })] });
    managedLogin(cluster, PRIVATE);
  };
  const { wave } = synth(model, STORE);
  expect([wave('Application', 'external-secrets'), wave('ExternalSecret', 'login'), wave('Application', 'db')]).toEqual(
    [0, 2, 3],
  );
  expect(outputOf(underOperator(model, STORE)).wave('Addon', 'db')).toBe(3);
});

test('the addon that delivers the login of the mirror does not wait for it', () => {
  const model = (apiGroups?: string[]) => (cluster: Construct) => {
    new Addon(cluster, 'external-secrets', { ...CHART, apiGroups });
    new Addon(cluster, 'web', CHART);
    managedLogin(cluster, PRIVATE);
  };
  const waves = [undefined, ['external-secrets.io']].map((apiGroups) => {
    const { wave } = synth(model(apiGroups), { ...STORE, chartMirror: PRIVATE });
    return [wave('Application', 'external-secrets'), wave('ExternalSecret', 'login'), wave('Application', 'web')];
  });
  expect(waves).toEqual([
    [0, 2, 0],
    [0, 2, 3],
  ]);
});

test.each([
  ['edge', 'edge', 6],
  ['https://edge.example.com:6443', 'edge', 6],
  ['edges', 'edge', 0],
  ['in-cluster', 'in-cluster', 0],
])('an addon for %s, with the Secret of the cluster %s in wave 5, is in wave %d', (destination, name, wave) => {
  const output = synth((cluster) => {
    m.add(cluster, setting('cluster', { stringData: { name, server: 'https://edge.example.com:6443' } }));
    new Addon(cluster, 'web', { ...CHART, destination, metadata: { name: 'web' } });
  }, LITERAL);
  expect([output.wave('Application', 'web'), output.warnings]).toEqual([wave, []]);
});
