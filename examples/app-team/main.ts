// An app team's own stack. It routes through the Traefik of the platform's stack, and installs none itself.
import { App } from 'cdktf';
import { Addon, Traefik } from 'keelson';
import { ClusterStack } from 'keelson/terraform';

const app = new App();
const { target: cluster } = new ClusterStack(app, 'shop', {
  kubeconfigPath: '~/.kube/config',
  chartMirror: process.env.CHART_MIRROR,
});

const api = new Addon(cluster, 'podinfo', {
  chart: 'podinfo',
  repoUrl: 'https://stefanprodan.github.io/podinfo',
  version: '6.7.1',
  namespace: 'shop',
  helm: { timeout: 600, maxHistory: 10 },
});

Traefik.existing(cluster, 'traefik').expose('api', {
  service: { name: 'podinfo', namespace: 'shop', port: 9898 },
  host: 'shop.example.com',
  additionalHosts: ['www.shop.example.com'],
  path: '/api',
  tls: true,
  middlewares: [{ rateLimit: { average: 100, burst: 200 } }, { stripPrefix: '/api' }],
  dependsOn: [api],
});

app.synth();
