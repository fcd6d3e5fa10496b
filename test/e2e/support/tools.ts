import { cachedFolder } from './cache';
import { Child } from './child';

const TOOLSETS = {
  main: [
    'consul=1.7.3',
    'etcd=3.4.16',
    'kubernetes-client=1.31.4',
    'kubernetes-helm=3.19.0',
    'kubernetes-server=1.31.4',
    'terraform=1.15.5',
    'terraform-provider-helm=3.1.1',
    'terraform-provider-kubernetes=2.38.0',
    'traefik=3.7.1',
  ],
  'argo-cd': ['argocd-cli=3.4.3', 'kustomize=5.8.1', 'redis-server=8.8.0'],
  flux: ['flux=2.8.8'],
  talos: ['talosctl=1.12.6'],
  opentofu: ['opentofu=1.11.5'],
  'helm-provider-2': ['terraform-provider-helm=2.17.0'],
  'kubernetes-1.34': ['kubernetes-server=1.34.3'],
};

export type Toolset = keyof typeof TOOLSETS;

/** Installs a toolset from conda-forge unless it is cached, and returns its prefix. */
export function installTools(toolset: Toolset): Promise<string> {
  return installPackages(toolset, TOOLSETS[toolset]);
}

export function installPackages(name: string, pins: readonly string[]): Promise<string> {
  return cachedFolder(name, pins.join(' '), async (prefix) => {
    const { env } = process;
    if ((await new Child('micromamba', ['--version'], { env }).done).status !== 0) {
      throw new Error(
        'The end-to-end tests install their tools with micromamba, which is not on PATH.\n' +
          '  Install it (https://mamba.readthedocs.io) and run them again.',
      );
    }
    const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...pins];
    await new Child('micromamba', args, { env }).result();
  });
}
