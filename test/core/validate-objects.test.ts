import { ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import * as m from '../support/manifests';

test('an object that several clusters have is judged by the version and the namespaces of each', () => {
  const app = new GitOpsApp();
  const web = m.deployment('shop/web', { hostNetwork: true, resources: { limits: { cpu: '1' } } });
  const cluster = (id: string, kubernetesVersion: string, level: string) => {
    const target = new ArgoCdTarget(app, id, { kubernetesVersion });
    const labels = { 'pod-security.kubernetes.io/enforce': level };
    m.add(target, m.manifest('v1', 'Namespace', 'shop', { metadata: { labels } }));
    m.add(target, web);
    return target;
  };
  const first = cluster('first', '1.34', 'privileged');
  cluster('same', '1.34', 'privileged');
  cluster('strict', '1.34', 'baseline');
  cluster('old', '1.31', 'privileged');
  cluster('also-old', '1.31', 'privileged');
  expect(first.findings().map(({ path, check }) => `${path} ${check}`)).toEqual([
    'strict/Deployment-web pod-security',
    'old/Deployment-web unknown-field',
    'also-old/Deployment-web unknown-field',
  ]);
});
