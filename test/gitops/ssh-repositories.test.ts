import type { Construct } from 'constructs';
import { Addon, type AddonProps } from 'keelson';
import { CHART, errors, messages, synth, underFlux, underOperator } from '../support';
import { fluxOutput } from '../support/flux';

const repoUrl = 'git@git.example.com:team/echo.git';
const echo =
  (props: Partial<AddonProps> = {}) =>
  (cluster: Construct) =>
    new Addon(cluster, 'echo', { ...CHART, chart: undefined, path: 'chart', repoUrl, ...props });

test('Argo CD gets the address as it is written', () => {
  expect(synth(echo()).find('Application', 'echo').spec.source.repoURL).toBe(repoUrl);
});

test('Flux gets it as a URL, and needs a key', () => {
  const overrides = { fluxSource: { spec: { secretRef: { name: 'key' } } } };
  const { spec } = fluxOutput(underFlux(echo({ overrides }))).find('GitRepository echo');
  expect(spec.url).toBe('ssh://git@git.example.com/team/echo.git');
  expect(messages(underFlux(echo()), 'error')).toEqual([expect.stringContaining('Flux has no key for it')]);
});

test('the operator takes none, and neither does a chart from a Helm repository', () => {
  expect(messages(underOperator(echo()), 'error')).toEqual([expect.stringContaining('is an SSH address')]);
  const asChart = echo({ chart: 'echo', path: undefined, repoUrl: 'ssh://git@git.example.com/echo' });
  expect(errors(asChart)).toEqual([expect.stringContaining('is a Git repository')]);
});
