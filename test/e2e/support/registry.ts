// The part of the OCI distribution API that Helm uses. conda-forge has no registry.
import { createHash, randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { writeChart, writeFiles, type Files } from './files';
import { serve, withLogin } from './http';
import type { Workplace } from './workbench';

/** An OCI registry on loopback, in plain HTTP, which ends with the rig. */
export class ChartRegistry {
  /** @param login The `user:password` that it asks for. */
  static async start(rig: Workplace, login?: string): Promise<ChartRegistry> {
    const contents = new Map<string, Buffer>();
    const server = await serve(withLogin(login, (request, response) => void answer(contents, request, response)));
    rig.sandbox.defer(server.close);
    const { host } = new URL(server.url);
    const folder = await rig.tempDir();
    await writeFiles(folder, { 'config.json': { auths: login ? { [host]: { auth: btoa(login) } } : {} } });
    return new ChartRegistry(
      rig,
      `oci://${host}/charts`,
      { HELM_REGISTRY_CONFIG: join(folder, 'config.json') },
      server.close,
    );
  }

  private constructor(
    private readonly rig: Workplace,
    readonly url: string,
    /** Logs Helm in. */
    readonly env: NodeJS.ProcessEnv,
    readonly stop: () => Promise<void>,
  ) {}

  /** Pushes a chart made of these files with `helm push`, and gives the path of its archive. */
  async publish(name: string, version: string, files: Files = {}): Promise<string> {
    const folder = await this.rig.tempDir();
    const archive = join(folder, `${name}-${version}.tgz`);
    await writeChart(join(folder, name), name, version, files);
    await this.rig.run('helm', ['package', name], { cwd: folder });
    await this.rig.run('helm', ['push', archive, this.url, '--plain-http'], { env: this.env });
    return archive;
  }
}

async function answer(
  contents: Map<string, Buffer>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
  const [, name, kind] = /^\/v2\/(.+)\/(blobs\/uploads|blobs|manifests|tags)\/[^/]*$/.exec(pathname) ?? [];
  const body = await buffer(request);
  if (name === undefined) return response.end('{}');
  const base = `/v2/${name}`;
  if (request.method === 'POST') return response.writeHead(202, { Location: `${pathname}${randomUUID()}` }).end();
  if (request.method === 'PUT') {
    const digest = searchParams.get('digest') ?? digestOf(body);
    contents.set(`${base}/${kind === 'manifests' ? kind : 'blobs'}/${digest}`, body).set(pathname, body);
    return response.writeHead(201, { 'Docker-Content-Digest': digest }).end();
  }
  const tags = [...contents.keys()].flatMap((path) => path.split(`${base}/manifests/`)[1] ?? []);
  const list = { name, tags: tags.filter((tag) => !tag.includes(':')) };
  const content = kind === 'tags' && tags.length > 0 ? Buffer.from(JSON.stringify(list)) : contents.get(pathname);
  if (!content) return response.writeHead(404).end();
  response.writeHead(200, {
    'Content-Type': kind === 'manifests' ? 'application/vnd.oci.image.manifest.v1+json' : 'application/octet-stream',
    'Content-Length': content.length,
    'Docker-Content-Digest': digestOf(content),
  });
  return response.end(content);
}

function digestOf(content: Buffer): string {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
}
