import { ImplicitTokenResolver, LazyResolver, NumberStringUnionResolver, type IResolver } from 'cdk8s';
import { TerraformProvider, TerraformStack, Token, Tokenization } from 'cdktf';
import { addCustomSynthesis } from 'cdktf/lib/synthesize/synthesizer';
import type { Construct, IConstruct } from 'constructs';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toFinding } from '../core/draft';
import { SynthesisError } from '../core/findings';
import { labelName } from '../core/names';
import type { Plan } from '../core/plan';
import { matching, object, type Fields } from '../core/shapes';
import { inSession, outputsOf, synthesize } from '../core/synthesis';
import { Target, TARGET_FIELDS, type TargetProps } from '../core/target';
import { CARRIER_CHART, writeCarrierChart } from './carrier';
import { clear, emit } from './emit';
import { addressOf, isTeamResource, lower, type Lowered } from './lower';
import { providerProblems } from './providers';
import { RETENTION_FIELDS, retentionBlocks, type RetentionProps } from './retention';

export interface TerraformTargetProps extends TargetProps, RetentionProps {
  /** @default the stack's default Helm provider */
  readonly helmProvider?: TerraformProvider;
  /** @default the stack's default Kubernetes provider */
  readonly kubernetesProvider?: TerraformProvider;
  /** Put before each resource's name, so that several targets can share a stack. */
  readonly addressPrefix?: string;
}

const provider = matching('a Terraform provider', (value) => TerraformProvider.isTerraformProvider(value));

const FIELDS: Fields<TerraformTargetProps> = {
  ...TARGET_FIELDS,
  ...RETENTION_FIELDS,
  helmProvider: provider,
  kubernetesProvider: provider,
  addressPrefix: labelName,
};
const PROPS = object(FIELDS);

const JOINED = Symbol.for('keelson.terraform');

/** Turns the constructs in its scope into resources of the TerraformStack around it. */
export class TerraformTarget extends Target<TerraformTargetProps> {
  /** @internal */
  readonly _kind = 'terraform';
  private lowered?: Lowered;

  constructor(scope: Construct, id: string, props?: TerraformTargetProps) {
    super(scope, id, props, PROPS);
    const stack = this.stack;
    if (!stack) return;
    joinApp(this.node.root);
    joinStack(stack);
    addCustomSynthesis(this, {
      onSynthesize: ({ outdir, manifest }) => this.writeFiles(join(outdir, manifest.forStack(stack).workingDirectory)),
    });
  }

  /** @internal */
  override get _name(): string {
    return [this.stack?.node.id, this._settings.addressPrefix].filter(Boolean).join('.');
  }

  /** @internal */
  _lower(plan: Plan): Lowered | undefined {
    const { stack, _settings: settings } = this;
    if (stack) {
      const lowered = lower(plan, stack, settings.addressPrefix);
      for (const problem of providerProblems(stack, settings, lowered.resources)) plan.report(this, problem);
      return lowered;
    }
    plan.report(this, {
      message: 'a TerraformTarget is outside any TerraformStack, so nothing would deploy it.',
      fix: 'Create it in a TerraformStack, or use a ClusterStack. In a cdk8s App, use an ArgoCdTarget.',
    });
    return undefined;
  }

  /** @internal */
  _emit(lowered: Lowered, inUse: ReadonlySet<string>): void {
    this.lowered = lowered;
    emit(this, lowered, this._settings, retentionBlocks(lowered.resources, inUse, this._settings));
  }

  private get stack(): TerraformStack | undefined {
    return this.node.scopes.findLast(TerraformStack.isStack);
  }

  private writeFiles(stackFolder: string): void {
    if (this.lowered?.resources.some(({ attributes }) => attributes.chart === CARRIER_CHART))
      writeCarrierChart(stackFolder);
    const talos = join(stackFolder, ['talos', this._settings.addressPrefix].filter(Boolean).join('-'));
    rmSync(talos, { recursive: true, force: true });
    for (const [name, content] of this.lowered?.talosFiles ?? []) {
      mkdirSync(talos, { recursive: true });
      writeFileSync(join(talos, name), content);
    }
  }
}

/** cdk8s cannot render a token that is an object. As a string token it keeps its type, since nothing is around it. */
const TOKEN_RESOLVER: IResolver = {
  resolve(context) {
    if (Tokenization.isResolvable(context.value) && 'creationStack' in context.value) {
      context.replaceValue(Token.asString(context.value));
    }
  },
};

interface AppState {
  /** The outputs that have been added to the stacks. */
  emitted?: object;
}

type Root = IConstruct & { [JOINED]?: AppState; resolvers?: IResolver[]; synth?: () => void };

function joinApp(root: Root): void {
  if (root[JOINED]) return;
  root[JOINED] = {};
  // cdk8s reads its resolvers from the root of the tree, which it takes for its own App.
  root.resolvers = [
    TOKEN_RESOLVER,
    ...(root.resolvers ?? [new LazyResolver(), new ImplicitTokenResolver(), new NumberStringUnionResolver()]),
  ];
  const synth = root.synth?.bind(root);
  if (synth) root.synth = () => synthesize(root, synth);
}

/** An Aspect would run too late for references between stacks. `Testing.synth` calls only `toTerraform`. */
function joinStack(stack: TerraformStack): void {
  if (JOINED in stack) return;
  Object.defineProperty(stack, JOINED, { value: true });
  for (const method of ['prepareStack', 'toTerraform'] as const) {
    const original = stack[method].bind(stack);
    stack[method] = () =>
      inSession(stack.node.root, () => {
        emitAll(stack.node.root);
        return original() as unknown;
      });
  }
}

function emitAll(root: Root): void {
  const state = root[JOINED] ?? {};
  const outputs = outputsOf(root) as ReadonlyMap<TerraformTarget, Lowered>;
  if (state.emitted === outputs) return;
  for (const target of outputs.keys()) clear(target);
  const owners = claimAddresses(outputs);
  for (const [target, lowered] of outputs)
    target._emit(lowered, new Set(owners.get(TerraformStack.of(target))?.keys()));
  state.emitted = outputs;
}

/** CDKTF merges two resources of one address without a word. */
function claimAddresses(outputs: ReadonlyMap<TerraformTarget, Lowered>): Map<TerraformStack, Map<string, IConstruct>> {
  const owners = new Map<TerraformStack, Map<string, IConstruct>>();
  const findings = [...outputs].flatMap(([target, { resources }]) => {
    const stack = TerraformStack.of(target);
    const taken =
      owners.get(stack) ??
      new Map<string, IConstruct>(
        stack.node
          .findAll()
          .filter(isTeamResource)
          .map((own) => [addressOf(own), own]),
      );
    owners.set(stack, taken);
    return resources.flatMap(({ address, construct }) => {
      const other = taken.get(address);
      taken.set(address, construct);
      if (!other) return [];
      const fix = 'Remove one of them, or give the target an `addressPrefix`.';
      return toFinding(construct, { message: `the Terraform address ${address} is taken by ${other.node.path}.`, fix });
    });
  });
  if (findings.length > 0) throw new SynthesisError(findings);
  return owners;
}
