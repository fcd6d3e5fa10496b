// Writes both outputs of the Talos platform. It runs the two apps directly, so it needs no Terraform.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('..', import.meta.url));
for (const script of ['scripts/build.mjs', 'build/stacks/cdk8s-app.js', 'build/stacks/cdktf-app.js']) {
  const { status } = spawnSync(process.execPath, [script], { cwd, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

console.log(`
The Talos platform is written twice, from one model:

  dist/platform/                          Kubernetes YAML for Argo CD
  cdktf.out/stacks/platform/cdk.tf.json   Terraform, with its state in Consul

Next, give the nodes the machine patch and image schematic in dist.talos/platform/. Then either:

  GitOps      export TF_VAR_traefik_lb_ip=192.0.2.10 TF_VAR_longhorn_host=longhorn.example.lan
              npx keelson synth --into ../fleet/clusters   # in the repository that Argo CD watches

  Terraform   export CONSUL_HTTP_ADDR=127.0.0.1:8500 TF_VAR_kubeconfig_path=./talos_kubeconfig
              export TF_VAR_traefik_lb_ip=192.0.2.10 TF_VAR_longhorn_host=longhorn.example.lan
              export TF_VAR_longhorn_basic_auth="$(htpasswd -nB admin)"
              npx cdktf deploy

docs/guides/talos-platform.md has the details.`);
