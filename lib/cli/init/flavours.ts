// What differs between projects for Argo CD, Flux and Terraform.
import { randomUUID } from 'node:crypto';
import { asJson } from '../output';

export interface Flavour {
  readonly dependencies: readonly string[];
  readonly cli: string;
  readonly synth: string;
  /** The folder that `synth` writes. */
  readonly output: string;
  readonly settings: (app: string) => Record<string, string>;
  readonly ignored: readonly string[];
  readonly main: string;
  readonly test: string;
  /** The text of the README after the heading "Deploying". */
  readonly deploying: string;
}

export const GITOPS: Flavour = {
  dependencies: [],
  cli: 'cdk8s-cli',
  synth: 'npx cdk8s synth',
  output: 'dist',
  settings: (app) => ({
    'cdk8s.yaml': `language: typescript
app: ${app}
# \`cdk8s synth\` deletes this folder first. Never let it name a checkout.
output: dist
`,
  }),
  ignored: ['/dist/', '/dist.talos/', '/cdk8s.out/', '/cdk8s.out.talos/'],
  main: `import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { platform } from './platform';

const app = new GitOpsApp();
platform(new ArgoCdTarget(app, 'prod'));
app.synth();
`,
  test: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { platform } from './platform';

test('Traefik runs with three replicas', () => {
  const cluster = new ArgoCdTarget(new GitOpsApp(), 'test');
  platform(cluster);

  const traefik = cluster.toJson().find(({ kind, metadata }) => kind === 'Application' && metadata.name === 'traefik');
  const spec = traefik?.spec as { source: { helm: { values: string } } };
  assert.match(spec.source.helm.values, /replicas: 3$/m);
});
`,
  deploying: `\`dist/\` is a scratch folder. Write the manifests into the checkout that Argo CD syncs, and commit them there:

\`\`\`sh
npx keelson synth --into ../fleet/clusters
\`\`\`
`,
};

export const FLUX: Flavour = {
  ...GITOPS,
  main: `import { FluxTarget, GitOpsApp } from 'keelson/gitops';
import { platform } from './platform';

const app = new GitOpsApp();
// The folder of the Git repository that the output is committed to.
platform(new FluxTarget(app, 'prod', { repository: { path: 'clusters' } }));
app.synth();
`,
  test: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FluxTarget, GitOpsApp } from 'keelson/gitops';
import { platform } from './platform';

test('Traefik runs with three replicas', () => {
  const cluster = new FluxTarget(new GitOpsApp(), 'test', { repository: { path: 'clusters' } });
  platform(cluster);

  const traefik = cluster.toJson().find(({ kind, metadata }) => kind === 'HelmRelease' && metadata.name === 'traefik');
  const spec = traefik?.spec as { values: { deployment: { replicas: number } } };
  assert.equal(spec.values.deployment.replicas, 3);
});
`,
  deploying: `\`dist/\` is a scratch folder. Write the manifests into the checkout that Flux reads, and commit them there:

\`\`\`sh
npx keelson synth --into ../fleet/clusters
\`\`\`

Then run \`flux bootstrap\` with \`--path=clusters/prod\`. \`node_modules/keelson/docs/guides/flux.md\` has the details.
`,
};

export const TERRAFORM: Flavour = {
  dependencies: ['@cdktf/provider-helm', '@cdktf/provider-kubernetes', 'cdktf'],
  cli: 'cdktf-cli',
  synth: 'npx cdktf synth',
  output: 'cdktf.out',
  settings: (app) => ({
    'cdktf.json': asJson({ language: 'typescript', app, projectId: randomUUID(), sendCrashReports: 'false' }),
  }),
  ignored: ['/cdktf.out/', '*.tfstate*', '*.tfvars', '/kubeconfig'],
  main: `import { App } from 'cdktf';
import { ClusterStack } from 'keelson/terraform';
import { platform } from './platform';

const app = new App();
platform(new ClusterStack(app, 'prod', { kubeconfigPath: './kubeconfig' }).target);
app.synth();
`,
  test: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Testing } from 'cdktf';
import { ClusterStack } from 'keelson/terraform';
import { platform } from './platform';

test('Traefik runs with three replicas', () => {
  const stack = new ClusterStack(Testing.app(), 'test', { kubeconfigPath: './kubeconfig' });
  platform(stack.target);

  const { resource } = JSON.parse(Testing.synth(stack));
  assert.match(resource.helm_release.traefik.values[0], /replicas: 3$/m);
});
`,
  deploying: `You need Terraform 1.11 or later, and the cluster's kubeconfig as \`./kubeconfig\`. State is kept in Consul; for a file
instead, give the stack \`backend: 'local'\` in \`main.ts\`.

\`\`\`sh
export CONSUL_HTTP_ADDR=https://consul.example.com:8501
npx cdktf deploy
\`\`\`

## Destroying

\`npx cdktf destroy\` is refused while the namespaces are protected, and cdktf often loses Terraform's message. To see it:

\`\`\`sh
terraform -chdir=cdktf.out/stacks/prod plan -destroy
\`\`\`

To go ahead, give the stack \`allowNamespaceDeletion: true\` in \`main.ts\`, deploy once, and then destroy.
\`node_modules/keelson/docs/guides/removing.md\` says what else is protected.
`,
};
