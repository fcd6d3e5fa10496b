// Where keelson joins CDKTF's synthesis, and lets cdk8s objects live in its tree.
import { ImplicitTokenResolver, LazyResolver, NumberStringUnionResolver, type IResolver } from 'cdk8s';
import { Token, Tokenization, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { inSession, synthesize } from '../core/synthesis';

const JOINED = Symbol.for('keelson.terraform');

/** cdk8s cannot render a token that is an object. As a string token it keeps its type, since nothing is around it. */
const TOKEN_RESOLVER: IResolver = {
  resolve(context) {
    if (Tokenization.isResolvable(context.value) && 'creationStack' in context.value) {
      context.replaceValue(Token.asString(context.value));
    }
  },
};

/** What the targets of one app share. */
export interface AppState {
  /** The target that makes the checks which span the app. */
  readonly firstTarget: IConstruct;
  /** The outputs that have been added to the stacks. */
  emitted?: object;
}

type Root = IConstruct & { [JOINED]?: AppState; resolvers?: IResolver[]; synth?: () => void };

export function joinApp(target: IConstruct): AppState {
  const root: Root = target.node.root;
  if (root[JOINED]) return root[JOINED];
  // cdk8s reads its resolvers from the root of the tree, which it takes for its own App.
  root.resolvers = [
    TOKEN_RESOLVER,
    ...(root.resolvers ?? [new LazyResolver(), new ImplicitTokenResolver(), new NumberStringUnionResolver()]),
  ];
  const synth = root.synth?.bind(root);
  if (synth) root.synth = () => synthesize(root, synth);
  return (root[JOINED] = { firstTarget: target });
}

/** An Aspect would run too late for references between stacks. CDKTF's `Testing` skips `prepareStack`. */
export function beforeOutput(stack: TerraformStack, run: () => void): void {
  if (JOINED in stack) return;
  Object.defineProperty(stack, JOINED, { value: true });
  for (const method of ['prepareStack', 'toTerraform', 'toHclTerraform'] as const) {
    const original = stack[method].bind(stack);
    stack[method] = () =>
      inSession(stack.node.root, () => {
        run();
        return original() as never;
      });
  }
}
