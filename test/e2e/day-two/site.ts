import { ApiObject } from 'cdk8s';
import type { App } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, type AddonProps } from 'keelson';
import { ClusterStack, type ClusterStackProps } from 'keelson/terraform';
import { ChartRepository, printed, Rig, TerraformProject } from '../support';
import type { Loose } from '../support/argo-cd';

export type Model = (cluster: Construct, stack: ClusterStack) => unknown;

let rig: Rig;
let charts: ChartRepository;

/** Gives the tests of a file one rig. */
export function shareRig(): void {
  beforeAll(async () => {
    jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    rig = await Rig.start();
    charts = await ChartRepository.start(rig);
  });
  afterAll(() => rig.stop());
}

export function plain(scope: Construct, manifest: Loose): ApiObject {
  return new ApiObject(scope, `${manifest.kind}-${manifest.metadata.name}`, manifest);
}

/** The CRD of Widget in `<group>/v1`. */
export function widgetCrd(group: string, properties: object): Loose {
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties } } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

/** One test's stack, with a namespace and a state of the same name. */
export class Site {
  readonly rig = rig;
  readonly charts = charts;
  project!: TerraformProject;

  constructor(readonly name: string) {}

  async synth(model: Model, props?: Partial<ClusterStackProps>): Promise<void> {
    const build = (app: App) => {
      const stack = new ClusterStack(app, this.name, {
        kubeconfigPath: rig.kubeconfig,
        chartMirror: charts.url,
        ...props,
      });
      model(stack.target, stack);
    };
    if (this.project) await this.project.synth(build);
    else this.project = await TerraformProject.create(rig, build);
  }

  async deploy(model: Model, props?: Partial<ClusterStackProps>): Promise<void> {
    await this.synth(model, props);
    await this.project.apply();
  }

  /** Deploys a model that the plan has to refuse, and returns what Terraform says. */
  async refusal(model: Model): Promise<string> {
    await this.synth(model);
    const result = await this.project.apply({ allowFailure: true });
    expect([result.status, /Creating|Modifying|Destroying/.test(result.stdout)]).toEqual([1, false]);
    return printed(result);
  }

  async expectEmptyPlan(): Promise<void> {
    const { stdout } = await this.project.plan();
    expect(stdout).toContain('No changes.');
    expect(stdout).not.toContain('Warning');
  }

  addon(scope: Construct, id: string, props?: Partial<AddonProps>): Addon {
    return new Addon(scope, id, {
      chart: 'echo',
      repoUrl: charts.url,
      version: '1.0.0',
      namespace: this.name,
      ...props,
    });
  }

  manifest(apiVersion: string, kind: string, name: string, { metadata, ...content }: Loose = {}): Loose {
    return { apiVersion, kind, metadata: { name, namespace: this.name, ...metadata }, ...content };
  }

  kubectl(...args: string[]): Promise<string> {
    return rig.kubectl('--namespace', this.name, ...args);
  }

  get(kind: string, name: string): Promise<Loose> {
    return rig.get(kind, name, this.name);
  }

  async uid(kind: string, name: string): Promise<string> {
    return (await this.get(kind, name)).metadata.uid;
  }
}
