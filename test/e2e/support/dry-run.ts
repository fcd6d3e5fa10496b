import { join } from 'node:path';
import { textAt, type JsonMap } from '../../../lib/values/json';
import { prepareCluster, type KubeApi } from './cluster';
import type { Sandbox } from './sandbox';
import { installTools } from './tools';

// These plugins judge an object by what else the cluster has.
const PLUGINS = 'NamespaceLifecycle,ServiceAccount,Priority,RuntimeClass,PodSecurity';
const FLAGS = { 'disable-admission-plugins': `${PLUGINS},ValidatingAdmissionWebhook,MutatingAdmissionWebhook` };

interface Resource {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
}

/** An API server with nothing else around it, which says whether it would create an object. */
export class DryRun {
  /** @param prefix Where a toolset with kube-apiserver is installed. */
  static async start(sandbox: Sandbox, prefix: string): Promise<DryRun> {
    sandbox.addToPath(join(await installTools('main'), 'bin'));
    const { etcd, apiserver, api } = await prepareCluster(sandbox, join(prefix, 'bin'), [], FLAGS);
    await etcd.up();
    await apiserver.up();
    return new DryRun(api);
  }

  private readonly resources = new Map<string, Promise<Resource[]>>();

  private constructor(private readonly api: KubeApi) {}

  async installCrd(crd: JsonMap): Promise<void> {
    await this.api('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', crd);
  }

  /** Makes the next request ask again which kinds the server has. */
  forgetKinds(): void {
    this.resources.clear();
  }

  /** Why the server refuses to create the object under strict validation, or `undefined` if it accepts it. */
  async refusal(object: JsonMap): Promise<string | undefined> {
    const { apiVersion, kind } = object;
    if (typeof apiVersion !== 'string' || !/^([-.\w]+\/)?\w+$/.test(apiVersion)) return 'no such API version';
    const base = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    if (!this.resources.has(base)) this.resources.set(base, this.discover(base));
    const resource = (await this.resources.get(base))?.find((each) => each.kind === kind && !each.name.includes('/'));
    if (!resource) return 'no such kind';
    // The server makes up a name for a LimitRange, but no installer applies an object without one.
    if (!textAt(object, 'metadata', 'name')) return 'no name';
    const namespace = encodeURIComponent(textAt(object, 'metadata', 'namespace') || 'default');
    const path = `${base}${resource.namespaced ? `/namespaces/${namespace}` : ''}/${resource.name}`;
    try {
      await this.api('POST', `${path}?dryRun=All&fieldValidation=Strict`, object);
      return undefined;
    } catch (error) {
      const [, status, body] = / answered (\d+): (.*)/s.exec(String(error)) ?? [];
      if (body === undefined) throw error;
      // Only an object that has passed validation is found to exist already.
      return status === '409' ? undefined : (/"message":"(.*?[^\\])"/.exec(body)?.[1] ?? body);
    }
  }

  private async discover(base: string): Promise<Resource[]> {
    try {
      return (JSON.parse(await this.api('GET', base)) as { resources?: Resource[] }).resources ?? [];
    } catch (error) {
      if (String(error).includes(' answered 404')) return [];
      throw error;
    }
  }
}
