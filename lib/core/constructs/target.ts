import { Chart } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import type { TargetDump } from '../model/dump-format';
import { CHECK_NAMES, type CheckName, type Finding } from '../validation/findings';
import type { HubSettings } from '../fleet/hub';
import { checkScope } from './component';
import { labelName } from '../../kubernetes/names';
import { reporter } from '../model/construct-state';
import { LOCAL, type Plan } from '../model/units';
import { repoUrl, type Installer } from '../model/release';
import { flag, listOf, oneOf, read, text, type Fields, type Shape } from '../validation/shapes';
import { compile, TARGET, watch } from '../synthesis/compile';

export interface TargetProps {
  /** Namespaces that someone else creates. The target never emits them. */
  readonly existingNamespaces?: readonly string[];
  /**
   * Lets a prune or a `destroy` delete the namespaces that this target declares, with all that is in them.
   * @default false
   */
  readonly allowNamespaceDeletion?: boolean;
  /** One Helm repository to take every chart from, in place of each addon's own. */
  readonly chartMirror?: string;
  /**
   * Where `keelson snapshot` records what conditions and references read from the cluster.
   * @default `keelson.<id>.state.json`, with the stack's id under Terraform
   */
  readonly stateFile?: string;
  /** Checks to switch off, by the name that their message gives. */
  readonly skipChecks?: readonly CheckName[];
}

/** @internal */
export const TARGET_FIELDS: Fields<TargetProps> = {
  existingNamespaces: listOf(labelName),
  allowNamespaceDeletion: flag,
  chartMirror: repoUrl,
  stateFile: text({
    pattern: /^(?!.*\.tfstate$).*\S/,
    expected: "the file for `keelson snapshot`, such as prod.state.json. It is not Terraform's state",
  }),
  skipChecks: listOf(oneOf(...CHECK_NAMES)),
};

/** Stands for one cluster. Constructs belong to the nearest target in their scope. */
export abstract class Target<Props extends TargetProps = TargetProps, Output = unknown> extends Chart {
  /** @internal */
  readonly _settings: Props & HubSettings;

  /** @internal */
  abstract readonly _kind: TargetDump['kind'];

  /** @internal */
  constructor(scope: Construct, id: string, props: Props | undefined, shape: Shape) {
    super(checkScope(scope, id, new.target.name), id);
    Object.defineProperty(this, TARGET, { value: true });
    watch(this);
    this._settings = read(shape, props === undefined ? ({} as Props) : props, '', reporter(this));
  }

  /** The errors and warnings that synthesis would report for the whole app, without writing or throwing. */
  findings(): Finding[] {
    return compile(this.node.root).findings;
  }

  /** @internal */
  get _installer(): Installer {
    return this._kind === 'terraform' ? 'helm' : 'argocd';
  }

  /** What the CLI and the state file call it. @internal */
  get _name(): string {
    return this.node.id;
  }

  /** Where constructs go unless they name another cluster. @internal */
  get _destination(): string {
    return this._settings.destination ?? LOCAL;
  }

  /** Translates the plan. It reports problems and writes nothing: another target may still fail. @internal */
  abstract _lower(plan: Plan): Output;
}

export function targetOf(construct: IConstruct): Target | undefined {
  return construct.node.scopes.findLast((scope): scope is Target => TARGET in scope);
}
