import { existsSync, readFileSync } from 'node:fs';
import { replaceFile } from '../../core/synthesis/files/replace-file';
import { fits } from '../../kubernetes/names';
import { textAt } from '../../values/json';
import { JUMP_HOST_ANNOTATION, SSH_DESTINATION } from '../../yandex/formats';
import { connect, findCluster, noSuchCluster, type ClusterOptions } from '../cluster-api';
import { CliError, EXIT, type ExitCode } from '../errors';
import { shown } from '../files';
import { tell } from '../output';
import { withWriteErrors } from '../write-files';

export interface KubeconfigOptions extends ClusterOptions {
  readonly out?: string;
  readonly force?: boolean;
}

export async function run(name: string, options: KubeconfigOptions): Promise<ExitCode> {
  const kubectl = connect(options);
  const cluster = await findCluster(kubectl, name, options.namespace);
  if (!cluster) throw await noSuchCluster(kubectl, name, options.namespace);
  const namespace = textAt(cluster, 'metadata', 'namespace');
  const secret = await kubectl.get({ apiVersion: 'v1', kind: 'Secret', name: `${name}-kubeconfig`, namespace });
  const content = Buffer.from(textAt(secret, 'data', 'value'), 'base64');
  if (content.length === 0) {
    throw new CliError(
      `The cluster "${name}" has no kubeconfig yet, since its balancer is not up.\n  Follow it with \`keelson cluster status ${name} --wait\`.`,
      EXIT.findings,
    );
  }

  const file = options.out ?? `${name}.kubeconfig`;
  withWriteErrors(file, () => {
    if (existsSync(file) && !options.force && !readFileSync(file).equals(content))
      throw new CliError(
        `${shown(file)} exists, with other content.\n  Choose another file with --out, or add --force.`,
      );
    replaceFile(file, content, { mode: 0o600 });
  });

  const given = textAt(cluster, 'metadata', 'annotations', JUMP_HOST_ANNOTATION);
  const host = fits(given, SSH_DESTINATION) ? given : 'USER@JUMP_HOST';
  const path = /^[-\w./]+$/.test(file) ? file : `'${file.replaceAll("'", "'\\''")}'`;
  tell(
    [
      `Wrote ${shown(file)}. It gives full control of the cluster, so keep it out of Git.`,
      'The API has only a private address. From outside the network, go through the jump host:',
      `  ssh -f -N -D 127.0.0.1:1080 ${host}`,
      `  HTTPS_PROXY=socks5://127.0.0.1:1080 kubectl --kubeconfig=${path} get nodes`,
    ].join('\n'),
  );
  return EXIT.fine;
}
