import type { IncomingHttpHeaders } from 'node:http';
import type { Child } from './child';
import { request, requestOk, serve, type Response } from './http';
import type { Rig } from './rig';
import { eventually } from './wait';

export interface RequestOptions {
  /** Sent as basic auth: `user:password`. */
  readonly auth?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** The body of every answer from the backend, as JSON. */
export interface Echo {
  readonly headers: IncomingHttpHeaders;
}

export type EntryPorts = Readonly<Record<'web' | 'websecure', number>>;

export async function freeEntryPorts({ sandbox }: Rig): Promise<EntryPorts> {
  return { web: await sandbox.ports.next(), websecure: await sandbox.ports.next() };
}

/** The real Traefik binary, routing for a rig and ending with it. Its CRDs have to be installed first. */
export class TraefikProxy {
  static async start(rig: Rig, extraArgs: readonly string[] = [], ports?: EntryPorts): Promise<TraefikProxy> {
    const backend = await serve(({ headers }, response) => {
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ headers } satisfies Echo));
    });
    rig.sandbox.defer(backend.close);

    const address = async () => `127.0.0.1:${String(await rig.sandbox.ports.next())}`;
    const entryPorts = ports ?? (await freeEntryPorts(rig));
    const [web, websecure] = [`127.0.0.1:${entryPorts.web}`, `127.0.0.1:${entryPorts.websecure}`];
    const ping = await address();
    const args = [
      '--global.checknewversion=false',
      '--global.sendanonymoususage=false',
      `--entrypoints.web.address=${web}`,
      `--entrypoints.websecure.address=${websecure}`,
      '--entrypoints.websecure.http.tls=true',
      `--entrypoints.traefik.address=${ping}`,
      '--ping=true',
      '--providers.providersthrottleduration=100ms',
      '--providers.kubernetescrd.allowexternalnameservices=true',
      '--providers.kubernetesingress.allowexternalnameservices=true',
      '--log.level=INFO',
      '--log.nocolor=true',
      ...extraArgs,
    ];
    // Traefik dials an ExternalName on the Service's own port, such as 80, which a test cannot listen on.
    // As Traefik's proxy, the backend gets those requests whatever the port.
    const child = rig.spawn('traefik', args, { env: { HTTP_PROXY: backend.url, HTTPS_PROXY: backend.url } });
    await child.ready(() => requestOk(`http://${ping}/ping`));
    return new TraefikProxy(rig, child, web, websecure);
  }

  private constructor(
    private readonly rig: Rig,
    private readonly child: Child,
    private readonly web: string,
    private readonly websecure: string,
  ) {}

  get log(): string {
    return this.child.stdout + this.child.stderr;
  }

  /** Makes an existing Service reach the echoing backend, by turning it into an ExternalName with the same ports. */
  async connectBackend(namespace: string, service: string): Promise<void> {
    // Not 127.0.0.1 or plain localhost, for which Go skips the proxy.
    const patch = JSON.stringify({ spec: { type: 'ExternalName', externalName: 'backend.localhost' } });
    await this.rig.kubectl('patch', 'service', service, '--namespace', namespace, '--type=merge', '--patch', patch);
  }

  /** The same for an HTTPRoute, which refuses an ExternalName. Traefik then dials the Service's own address. */
  async connectGatewayBackend(namespace: string, service: string): Promise<void> {
    await this.rig.kubectl(
      'annotate',
      'service',
      service,
      '--namespace',
      namespace,
      'traefik.io/service.nativelb=true',
    );
  }

  /** Sends `http://host/path` to the entry point `web`, and `https://` to `websecure`. The host is never resolved. */
  request(url: string, { auth, headers }: RequestOptions = {}): Promise<Response> {
    const { protocol, host, hostname, pathname, search } = new URL(url);
    return request(`${protocol}//${protocol === 'https:' ? this.websecure : this.web}${pathname}${search}`, {
      auth,
      headers: { ...headers, host },
      servername: hostname,
      // Traefik's default certificate is self-signed.
      rejectUnauthorized: false,
    });
  }

  /** Repeats a request until it gets `status`, since Traefik takes a moment to see a change. */
  waitFor(status: number, url: string, options?: RequestOptions): Promise<Response> {
    return eventually(async () => {
      const response = await this.request(url, options);
      if (response.status === status) return response;
      throw new Error(`${url} answered ${String(response.status)}, not ${String(status)}.\n${this.log.slice(-2000)}`);
    });
  }

  stop(): Promise<void> {
    return this.child.stop('SIGKILL');
  }
}
