import { spawn } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { serve, withLogin } from './http';
import type { Workplace } from './workbench';

// The developer's own settings could ask for a signature or run a hook.
const ENV = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const AUTHOR = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];

/** A Git repository that is served on loopback, read-only, until the rig ends. */
export class GitRepository {
  /** @param login The `user:password` that it asks for. */
  static async start(rig: Workplace, login?: string): Promise<GitRepository> {
    const root = await rig.tempDir();
    // Argo CD speaks only Git's smart protocol, which `git http-backend` serves as a CGI program.
    const backend: RequestListener = (request, response) => {
      const { pathname, search } = new URL(request.url ?? '', 'http://127.0.0.1');
      const env = {
        ...ENV,
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      };
      const program = spawn('git', ['http-backend'], { env });
      request.pipe(program.stdin.on('error', () => undefined));
      void buffer(program.stdout).then((reply) => {
        const end = reply.indexOf('\r\n\r\n');
        const lines = String(reply.subarray(0, end)).split('\r\n');
        const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
        response.writeHead(parseInt(Status), headers).end(reply.subarray(end + 4));
      });
    };
    const server = await serve(withLogin(login, backend));
    rig.sandbox.defer(server.close);

    const repository = new GitRepository(rig, join(root, 'fleet'), `${server.url}/fleet/.git`);
    await mkdir(repository.folder);
    await repository.git('init', '--initial-branch=main');
    return repository;
  }

  private constructor(
    private readonly rig: Workplace,
    readonly folder: string,
    readonly url: string,
  ) {}

  async git(...args: string[]): Promise<string> {
    return (await this.rig.run('git', [...AUTHOR, ...args], { cwd: this.folder, env: ENV })).stdout.trim();
  }

  /** Commits all that is in the folder, and returns the commit's hash. */
  async commit(): Promise<string> {
    await this.git('add', '--all');
    await this.git('commit', '--allow-empty', '--message=Change');
    return this.git('rev-parse', 'HEAD');
  }
}
