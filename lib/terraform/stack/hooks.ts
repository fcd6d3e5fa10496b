// Hooks keelson into CDKTF's synthesis, and lets cdk8s objects live in a CDKTF construct tree.
import { ImplicitTokenResolver, LazyResolver, NumberStringUnionResolver, type IResolver } from 'cdk8s';
import { Token, Tokenization, type TerraformStack } from 'cdktf';
import { deepMerge } from 'cdktf/lib/util';
import type { IConstruct } from 'constructs';
import { inSession, synthesize } from '../../core/synthesis/session';

const JOINED = Symbol.for('keelson.terraform');

/** cdk8s cannot render a token that is an object. A string token with no other text keeps the value's type. */
const TOKEN_RESOLVER: IResolver = {
  resolve(context) {
    if (Tokenization.isResolvable(context.value) && 'creationStack' in context.value) {
      context.replaceValue(Token.asString(context.value));
    }
  },
};

/** What the targets of one app share. */
export interface AppState {
  /** The target that runs the checks which span the whole app. */
  readonly firstTarget: IConstruct;
  /** The outputs that have been added to the stacks. */
  emitted?: object;
  /** Each stack's blocks for which CDKTF has no construct, as Terraform JSON. */
  readonly blocks: Map<TerraformStack, object[]>;
}

type Root = IConstruct & { [JOINED]?: AppState; resolvers?: IResolver[]; synth?: () => void };

export function appStateOf(target: IConstruct): AppState {
  const root: Root = target.node.root;
  if (root[JOINED]) return root[JOINED];
  // cdk8s assumes that the root of the tree is its own App, and reads its resolvers from there.
  root.resolvers = [
    TOKEN_RESOLVER,
    ...(root.resolvers ?? [new LazyResolver(), new ImplicitTokenResolver(), new NumberStringUnionResolver()]),
  ];
  const synth = root.synth?.bind(root);
  if (synth) root.synth = () => synthesize(root, synth);
  return (root[JOINED] = { firstTarget: target, blocks: new Map() });
}

/** Wraps two methods, because an Aspect runs too late for cross-stack references and `Testing` skips `prepareStack`. */
export function beforeOutput(stack: TerraformStack, state: AppState, emit: () => void): void {
  if (JOINED in stack) return;
  Object.defineProperty(stack, JOINED, { value: true });
  const afterEmit = <T>(output: () => T): T =>
    inSession(stack.node.root, () => {
      emit();
      return output();
    });
  const [prepareStack, toTerraform] = [stack.prepareStack.bind(stack), stack.toTerraform.bind(stack)];
  stack.prepareStack = () => afterEmit(prepareStack);
  // The blocks hold no tokens. As an element, CDKTF would search them three times and double the synthesis time.
  stack.toTerraform = () => afterEmit(() => deepMerge({}, ...(state.blocks.get(stack) ?? []), toTerraform()) as object);
  stack.toHclTerraform = () => {
    throw new Error(`${stack.node.path}: keelson writes Terraform JSON only.\n  Synthesize without --hcl.`);
  };
}
