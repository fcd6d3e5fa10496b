import { App as TerraformApp, Testing } from 'cdktf';
import type { Construct } from 'constructs';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';
import { formatFinding } from '../../lib/core/validation/findings';
import type { Target } from '../../lib/core/constructs/target';
import {
  AddonOperatorTarget,
  ArgoCdTarget,
  FluxTarget,
  GitOpsApp,
  type FluxTargetProps,
  type GitOpsTargetProps,
} from '../../lib/gitops';
import { ClusterStack, type ClusterStackProps } from '../../lib/terraform';

/** Output as tests read it: any field may be followed. */
export type Loose = ReturnType<typeof JSON.parse>;

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

// Tests read warnings from `findings`, and synthesis would print each of them too.
beforeEach(() => void jest.spyOn(console, 'warn').mockImplementation(() => undefined));

export function tempDir(): string {
  folders.push(mkdtempSync(join(tmpdir(), 'keelson-')));
  return folders.at(-1)!;
}

/** Every file below a folder, by its relative path. */
export function readTree(folder: string): Record<string, string> {
  const paths = (readdirSync(folder, { recursive: true }) as string[]).sort();
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

export function messages(target: Target, severity: 'error' | 'warning'): string[] {
  return target
    .findings()
    .filter((finding) => finding.severity === severity)
    .map(formatFinding);
}

function underArgoCd(build: (cluster: Construct) => void, props?: GitOpsTargetProps) {
  const target = new ArgoCdTarget(new GitOpsApp(), 'prod', props);
  build(target);
  return target;
}

/** What a model gives under an ArgoCdTarget named "prod". */
export function synth(build: (cluster: Construct) => void, props?: GitOpsTargetProps) {
  return outputOf(underArgoCd(build, props));
}

export function underOperator(build: (cluster: Construct) => void, props?: GitOpsTargetProps) {
  const target = new AddonOperatorTarget(new GitOpsApp(), 'prod', props);
  build(target);
  return target;
}

export function underFlux(build: (cluster: Construct) => void, props?: Partial<FluxTargetProps>) {
  const target = new FluxTarget(new GitOpsApp({ outdir: tempDir() }), 'prod', {
    repository: { path: 'clusters' },
    ...props,
  });
  build(target);
  return target;
}

export function outputOf(target: Target) {
  const objects: Loose[] = target.toJson();
  const find = (kind: string, name: string): Loose => {
    const found = objects.find((object) => object.kind === kind && object.metadata.name === name);
    if (!found)
      throw new Error(`No ${kind} ${name} among ${objects.map((o) => `${o.kind} ${o.metadata.name}`).join(', ')}`);
    return found;
  };
  return {
    objects,
    find,
    wave: (kind: string, name: string) => Number(find(kind, name).metadata.annotations['argocd.argoproj.io/sync-wave']),
    values: (addon: string): Loose => parse(find('Application', addon).spec.source.helm.values),
    warnings: messages(target, 'warning'),
  };
}

export function errors(build: (cluster: Construct) => void, props?: GitOpsTargetProps): string[] {
  return messages(underArgoCd(build, props), 'error');
}

/** The Terraform JSON that a model gives in a ClusterStack named "prod". */
export function terraform(
  build: (cluster: Construct, stack: ClusterStack) => void,
  props?: Partial<ClusterStackProps>,
): Loose {
  const stack = new ClusterStack(new TerraformApp({ outdir: tempDir() }), 'prod', {
    kubeconfigPath: '/kubeconfig',
    ...props,
  });
  build(stack.target, stack);
  return JSON.parse(Testing.synth(stack));
}

export const CHART = { chart: 'echo', repoUrl: 'https://charts.example.com', version: '1.0.0', namespace: 'apps' };
