import { TerraformProvider, TerraformStack } from 'cdktf';
import { addCustomSynthesis } from 'cdktf/lib/synthesize/synthesizer';
import type { Construct, IConstruct } from 'constructs';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Target, TARGET_FIELDS } from '../../core/constructs/target';
import type { Plan } from '../../core/fleet/plan';
import type { TargetProfile } from '../../core/model/profile';
import type { TargetProps } from '../../core/model/target';
import type { Unit } from '../../core/model/units';
import { outputsOf } from '../../core/synthesis/session';
import { SynthesisError } from '../../core/validation/findings';
import { flag, labelName, matching, object } from '../../core/validation/shapes';
import type { Placement } from '../../kubernetes/readiness/install';
import { append, remember } from '../../values/collections';
import { writeCarrierChart } from '../resources/carrier';
import type { ReadProps } from '../resources/cluster-reader';
import { copyLocalChart } from '../resources/local-chart';
import { lower, type Lowered } from '../resources/lower';
import { addRetention, guardName, RETENTION_FIELDS, retentionProblems } from '../resources/retention';
import type { RetentionProps } from '../resources/retention';
import { placeUnits } from '../resources/waits';
import { AddressOwners } from './address-owners';
import { StackContents } from './contents';
import { hashTokens } from '../hcl/tokens';
import { clear, emit } from './emit';
import { beforeOutput, appStateOf, type AppState } from './hooks';
import { providerProblems } from './providers';
import { checkStacks } from './stack-rules';

export interface TerraformTargetProps extends TargetProps, RetentionProps, ReadProps {
  /** @default the stack's default Helm provider */
  readonly helmProvider?: TerraformProvider;
  /** @default the stack's default Kubernetes provider */
  readonly kubernetesProvider?: TerraformProvider;
  /**
   * Put before each resource's name, so that several targets can share a stack.
   * @default none
   */
  readonly addressPrefix?: string;
}

const provider = matching('a Terraform provider', (value) => TerraformProvider.isTerraformProvider(value));

const PROPS = object<TerraformTargetProps>({
  ...TARGET_FIELDS,
  ...RETENTION_FIELDS,
  readCluster: flag,
  helmProvider: provider,
  kubernetesProvider: provider,
  addressPrefix: labelName,
});

const ARGO_CD_PROPS = [
  'syncsWith',
  'project',
  'syncPolicy',
  'ignoreDifferences',
  'finalizer',
  'metadata.labels',
  'metadata.annotations',
];

const PROFILE: TargetProfile = {
  installer: 'helm',
  takesTokens: true,
  takesSecretValues: true,
  hashTokens,
  evaluatesConditions: false,
  writesManifests: false,
  canLookUp: true,
  rendersAtEachSync: false,
  upgradesCrds: false,
  installsReleases: true,
  takesOver: false,
  createsNamespaces: true,
  takesSyncOptions: false,
  waitsForSuspended: false,
  overridesKey: 'terraform',
  ignoredProps: {
    ...Object.fromEntries(ARGO_CD_PROPS.map((prop) => [prop, 'Terraform makes no Argo CD Application'])),
    fluxNamespace: 'only Flux has a HelmRelease',
    phaseMetadata: 'only the addon operator has an AddonPhase',
  },
  // The provider rewrites the values but installs the originals, so only characters that fail the rewriting matter.
  valuesWriter: { name: "Terraform's Helm provider", refusedCharacters: /[\x7f-\x84\x86-\x9f\ufffe\uffff]/ },
};

/** Turns the constructs in its scope into resources of the TerraformStack around it. */
export class TerraformTarget extends Target<TerraformTargetProps> {
  /** @internal */
  readonly _profile = PROFILE;
  private lowered?: Lowered;

  constructor(scope: Construct, id: string, props?: TerraformTargetProps) {
    super(scope, id, props, PROPS);
    const stack = this.stack;
    if (!stack) return;
    const state = appStateOf(this);
    beforeOutput(stack, state, () => emitAll(this.node.root, state));
    addCustomSynthesis(this, {
      onSynthesize: ({ outdir, manifest }) => this.writeFiles(join(outdir, manifest.forStack(stack).workingDirectory)),
    });
  }

  /** @internal */
  override get _name(): string {
    return [this.stack?.node.id, this._settings.addressPrefix].filter(Boolean).join('.');
  }

  /** @internal */
  _place(units: readonly Unit[]): (unit: Unit) => Placement {
    return placeUnits(units);
  }

  /** @internal */
  _lower(plan: Plan): Lowered | undefined {
    const { stack, _settings: settings } = this;
    if (!stack) {
      plan.report(this, {
        message: 'a TerraformTarget is outside any TerraformStack, so nothing would deploy it.',
        fix: 'Create it in a TerraformStack, or use a ClusterStack. In a cdk8s App, use an ArgoCdTarget.',
      });
      return undefined;
    }
    if ('synthYaml' in this.node.root) {
      plan.report(stack, {
        message: 'a Terraform stack is in a cdk8s App, so nothing would write it.',
        fix: "Create it under the App of 'cdktf'. In a cdk8s App, use an ArgoCdTarget.",
      });
      return undefined;
    }
    if (appStateOf(this).firstTarget === this) checkStacks(this.node.root, plan.report);
    const contents = new StackContents(stack);
    const lowered = lower(plan, contents, settings);
    for (const problem of providerProblems(contents, settings, lowered.resources)) plan.report(this, problem);
    for (const problem of retentionProblems(lowered.resources, settings)) plan.report(this, problem);
    return lowered;
  }

  /** @internal */
  _emit(lowered: Lowered, claims: AddressOwners): void {
    this.lowered = lowered;
    addRetention(lowered, (address) => claims.has(address), this._settings);
    emit(this, lowered, this._settings);
  }

  private get stack(): TerraformStack | undefined {
    return this.node.scopes.findLast(TerraformStack.isStack);
  }

  private writeFiles(stackFolder: string): void {
    if (this.lowered?.resources.some(({ type }) => type === 'helm_release')) writeCarrierChart(stackFolder);
    for (const { localChart } of this.lowered?.resources ?? []) if (localChart) copyLocalChart(localChart, stackFolder);
    const talos = join(stackFolder, ['talos', this._settings.addressPrefix].filter(Boolean).join('-'));
    rmSync(talos, { recursive: true, force: true });
    for (const [name, content] of this.lowered?.talosFiles ?? []) {
      mkdirSync(talos, { recursive: true });
      writeFileSync(join(talos, name), content);
    }
  }
}

/** Adds every target's resources to its stack, once for each compilation of the app. */
function emitAll(root: IConstruct, state: AppState): void {
  const outputs = outputsOf(root) as ReadonlyMap<TerraformTarget, Lowered>;
  if (state.emitted === outputs) return;

  const byStack = new Map<TerraformStack, AddressOwners>();
  const claimsOf = ({ contents }: Lowered): AddressOwners =>
    remember(byStack, contents.stack, () => new AddressOwners(contents));
  for (const [target, lowered] of outputs) {
    const claims = claimsOf(lowered);
    claims.claimGuard(`terraform_data.${guardName(target._settings)}`, target);
    for (const resource of lowered.resources) claims.claim(resource);
  }
  const findings = [...byStack.values()].flatMap((claims) => claims.findings);
  if (findings.length > 0) throw new SynthesisError(findings);

  for (const target of outputs.keys()) clear(target);
  state.blocks.clear();
  for (const [target, lowered] of outputs) {
    const claims = claimsOf(lowered);
    target._emit(lowered, claims);
    append(state.blocks, lowered.contents.stack, lowered.blocks.toJson(claims.written));
  }
  state.emitted = outputs;
}
