// Yandex Cloud's Terraform provider cannot run in the tests. Terraform's own `terraform_data` takes the place of each of
// its resources, so that Terraform still judges every reference, the order and the guards.
import { readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import type { Loose } from './argo-cd';
import type { Rig } from './rig';

/** Puts a `yc` on the rig's PATH that logs in to the rig's API server, and returns what the cloud knows of that server. */
export async function standInForYc(rig: Rig): Promise<object> {
  const { clusters, users } = JSON.parse(await readFile(rig.kubeconfig, 'utf8'));
  const { server, 'certificate-authority-data': ca } = clusters[0].cluster;
  const credential = {
    apiVersion: 'client.authentication.k8s.io/v1beta1',
    kind: 'ExecCredential',
    status: users[0].user,
  };
  const bin = await rig.tempDir();
  const script = `#!/bin/sh\n[ "$*" = 'managed-kubernetes create-token' ] && echo '${JSON.stringify(credential)}'\n`;
  await writeFile(join(bin, 'yc'), script, { mode: 0o755 });
  rig.env.PATH = `${bin}${delimiter}${rig.env.PATH}`;
  return { master: [{ external_v4_endpoint: server, internal_v4_endpoint: '', cluster_ca_certificate: atob(ca) }] };
}

/** Rewrites a stack's cdk.tf.json. `computed` has attributes by the type of resource. */
export async function standInForCloud(stackFolder: string, computed: Record<string, object>): Promise<void> {
  const file = join(stackFolder, 'cdk.tf.json');
  const text = (await readFile(file, 'utf8'))
    .replace(/(\$\{|\(|\[|, )(?:data\.)?(yandex_\w+)\.([\w-]+)\./g, '$1terraform_data.$2_$3.output.')
    .replace(/"(yandex_\w+)\.([\w-]+)"/g, '"terraform_data.$1_$2"')
    .replaceAll('self.', 'self.output.');
  const { resource, data, provider, ...config } = JSON.parse(text);
  const { terraform_data: standIns = {}, ...resources } = resource;
  expect(Object.keys(provider)).toEqual(['yandex']);
  for (const [type, byName] of [...Object.entries<Loose>(resources), ...Object.entries<Loose>(data ?? {})]) {
    for (const [name, { depends_on, lifecycle, '//': _, ...given }] of Object.entries<Loose>(byName)) {
      const id = `${type.slice('yandex_'.length)}${name}`.replace(/[^a-z0-9]/g, '').slice(-40);
      const { ignore_changes, ...guards } = lifecycle ?? {};
      standIns[`${type}_${name}`] = { input: { id, given, ...computed[type] }, depends_on, lifecycle: guards };
    }
  }
  delete config.terraform.required_providers;
  await writeFile(file, JSON.stringify({ ...config, resource: { terraform_data: standIns } }, null, 2));
}
