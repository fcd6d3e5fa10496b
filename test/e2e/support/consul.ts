import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { request, requestOk } from './http';
import type { Sandbox, Service } from './sandbox';

export interface ConsulOptions {
  /** Agent configuration, laid over the rig's own: `acl`, `datacenter`, `cert_file` and so on. */
  readonly config?: Readonly<Record<string, unknown>>;
  /** Also listens for HTTPS. `config` names the certificate. */
  readonly https?: boolean;
  /** The ACL token for the harness's own requests. */
  readonly token?: string;
}

export interface Consul extends Service {
  /** `host:port`, as `CONSUL_HTTP_ADDR` takes it. */
  readonly address: string;
  readonly httpsAddress: string | undefined;
  /** The text of the Terraform state at `path`, joined and unzipped. */
  readonly state: (path: string) => Promise<string | undefined>;
}

/** Not `-dev`, which keeps its data in memory: state has to outlive `down` and `up`. */
export async function startConsul(sandbox: Sandbox, options: ConsulOptions = {}): Promise<Consul> {
  const ports = {
    http: await sandbox.ports.next(),
    https: options.https ? await sandbox.ports.next() : -1,
    server: await sandbox.ports.next(),
    serf_lan: await sandbox.ports.next(),
    serf_wan: -1,
    dns: -1,
    grpc: -1,
  };
  const dataDir = join(sandbox.dir, `consul-${String(ports.http)}`);
  const config = {
    server: true,
    bootstrap: true,
    node_name: 'rig',
    node_id: randomUUID(),
    data_dir: dataDir,
    performance: { raft_multiplier: 1 },
    ...options.config,
    bind_addr: '127.0.0.1',
    client_addr: '127.0.0.1',
    disable_update_check: true,
    ports,
  };
  await writeFile(`${dataDir}.json`, JSON.stringify(config));

  const address = `127.0.0.1:${String(ports.http)}`;
  const headers = options.token === undefined ? {} : { 'x-consul-token': options.token };
  const service = sandbox.service('consul', ['agent', '-config-file', `${dataDir}.json`], async () => {
    // A leader is not enough: a state lock needs a session, which needs the node's health check.
    const checks = await requestOk(`http://${address}/v1/health/node/${config.node_name}`, { headers });
    if (!checks.includes('passing')) throw new Error('The node is not healthy yet.');
  });
  await service.up();

  const read = async (key: string): Promise<Buffer | undefined> => {
    const { status, body } = await request(`http://${address}/v1/kv/${key}`, { headers });
    if (status === 404) return undefined;
    if (status !== 200) throw new Error(`Consul answered ${String(status)} for ${key}: ${body}`);
    const [entry] = JSON.parse(body) as [{ Value: string | null }];
    return Buffer.from(entry.Value ?? '', 'base64');
  };
  return {
    ...service,
    address,
    httpsAddress: options.https ? `127.0.0.1:${String(ports.https)}` : undefined,
    state: (path) => readState(read, path),
  };
}

async function readState(
  read: (key: string) => Promise<Buffer | undefined>,
  path: string,
): Promise<string | undefined> {
  const head = await read(path);
  if (!head) return undefined;
  const { chunks } = JSON.parse(unzip(head)) as { chunks?: string[] };
  if (!chunks) return unzip(head);
  const parts = await Promise.all(chunks.map(read));
  return unzip(Buffer.concat(parts.filter((part) => part !== undefined)));
}

function unzip(data: Buffer): string {
  return (data[0] === 0x1f ? gunzipSync(data) : data).toString();
}
