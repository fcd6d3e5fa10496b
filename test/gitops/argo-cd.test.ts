import { TerraformVariable } from 'cdktf';
import { ARGO_CD_HEALTH_CHECKS, ArgoCd, RootApplication } from '../../lib/gitops';
import { errors, synth, terraform, type Loose } from '../support';

const repository = { url: 'https://git.example.com/fleet.git', path: 'dist/prod' };

describe('ArgoCd', () => {
  test("keeps its health checks beside the user's own settings", () => {
    const values = { configs: { cm: { 'exec.enabled': true } } };
    const { cm } = synth((cluster) => new ArgoCd(cluster, 'argocd', { values })).values('argocd').configs;
    expect(cm).toEqual({ 'exec.enabled': true, 'kustomize.buildOptions': '--enable-helm', ...ARGO_CD_HEALTH_CHECKS });
  });
});

describe('RootApplication', () => {
  test('syncs, heals and prunes a folder, and has no finalizer', () => {
    const root = synth((cluster) => new RootApplication(cluster, 'root', { repository })).find('Application', 'root');
    expect(root.metadata.namespace).toBe('argocd');
    expect(root.metadata.finalizers).toBeUndefined();
    expect(root.spec).toEqual({
      project: 'default',
      source: { repoURL: repository.url, path: 'dist/prod', targetRevision: 'HEAD' },
      destination: { server: 'https://kubernetes.default.svc' },
      syncPolicy: {
        automated: { prune: true, selfHeal: true },
        retry: { limit: -1, refresh: true, backoff: { duration: '5s', factor: 2, maxDuration: '1m' } },
        syncOptions: ['PrunePropagationPolicy=background'],
      },
    });
  });

  test("stays in Argo CD's namespace on the hub when the target's destination is remote", () => {
    const { find } = synth((cluster) => new RootApplication(cluster, 'root', { repository, finalizer: true }), {
      destination: 'edge',
      argoCdNamespace: 'gitops',
    });
    expect(find('Application', 'root').metadata).toMatchObject({
      namespace: 'gitops',
      finalizers: ['resources-finalizer.argocd.argoproj.io'],
    });
  });

  test('follows Argo CD under Terraform, and takes its URL from a variable', () => {
    const { resource } = terraform((cluster, stack) => {
      const url = new TerraformVariable(stack, 'url', { type: 'string' }).stringValue;
      new RootApplication(cluster, 'root', { repository: { ...repository, url } });
      new ArgoCd(cluster, 'argocd');
    });
    const { argocd, ...others } = resource.helm_release;
    expect(argocd).toMatchObject({ chart: 'argo-cd', version: '10.1.1' });
    expect(Object.values<Loose>(others).filter(({ name }) => name.startsWith('application-root'))).toMatchObject([
      { depends_on: expect.arrayContaining(['helm_release.argocd']), values: [expect.stringContaining('var.url')] },
    ]);
  });

  test('refuses a password in the URL, and a path outside the repository', () => {
    const bad = { url: 'https://me:secret@git.example.com/fleet.git', path: '../prod' };
    expect(errors((cluster) => new RootApplication(cluster, 'root', { repository: bad }))).toEqual([
      expect.stringContaining('`repository.url`'),
      expect.stringContaining('`repository.path`'),
    ]);
  });
});
