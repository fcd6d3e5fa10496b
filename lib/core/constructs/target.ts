import { Chart } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import type { Placement } from '../../kubernetes/readiness/install';
import { KUBERNETES_VERSION } from '../../kubernetes/versions';
import type { Plan } from '../fleet/plan';
import { reporter } from '../model/construct-state';
import { OVERRIDES } from '../model/installer-settings';
import type { TargetProfile } from '../model/profile';
import { repoUrl } from '../model/release-shapes';
import type { HubSettings, TargetProps } from '../model/target';
import { LOCAL, type Unit } from '../model/units';
import { TARGET } from '../synthesis/collect';
import { compile } from '../synthesis/compile';
import { validationFindings, joinSynthesis } from '../synthesis/session';
import type { Finding } from '../validation/findings';
import { flag, labelName, listOf, read, text, type Fields, type Shape } from '../validation/shapes';
import { CHECK_NAMES, checkScope, skipChecks } from './component';

/** @internal */
export const TARGET_FIELDS: Fields<TargetProps> = {
  kubernetesVersion: text(KUBERNETES_VERSION),
  existingNamespaces: listOf(labelName),
  allowNamespaceDeletion: flag,
  chartMirror: repoUrl,
  overrides: OVERRIDES,
  stateFile: text({
    pattern: /^(?!.*\.tfstate$).*\S/,
    expected: "the file for `keelson snapshot`, such as prod.state.json. It is not Terraform's state",
  }),
  skipChecks: CHECK_NAMES,
};

/** Stands for one cluster. Constructs belong to the nearest target in their scope. */
export abstract class Target<Props extends TargetProps = TargetProps, Output = unknown> extends Chart {
  /** @internal */
  readonly _settings: Props & HubSettings;

  /** @internal */
  abstract readonly _profile: TargetProfile;

  /** @internal */
  constructor(scope: Construct, id: string, props: Props | undefined, shape: Shape) {
    super(checkScope(scope, id, new.target.name), id);
    Object.defineProperty(this, TARGET, { value: true });
    joinSynthesis(this);
    this._settings = read(shape, props === undefined ? ({} as Props) : props, '', reporter(this));
    skipChecks(this, ...(this._settings.skipChecks ?? []));
  }

  /** The errors and warnings that synthesis would report for the whole app, without writing or throwing. */
  findings(): Finding[] {
    return [...compile(this.node.root).findings, ...validationFindings(this.node.root)];
  }

  /** The target's name in the CLI and in the name of its state file. @internal */
  get _name(): string {
    return this.node.id;
  }

  /** Where constructs go unless they name another cluster. @internal */
  get _destination(): string {
    return this._settings.destination ?? LOCAL;
  }

  /** @internal */
  abstract _place(units: readonly Unit[]): (unit: Unit) => Placement | undefined;

  /** Translates the plan into the target's output. @internal */
  abstract _lower(plan: Plan): Output;
}

/** The target that a construct belongs to. */
export function targetOf(construct: IConstruct): Target | undefined {
  return construct.node.scopes.findLast((scope): scope is Target => TARGET in scope);
}
