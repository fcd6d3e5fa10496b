import { Construct } from 'constructs';
import { criterionProblems } from '../../conditions/criteria';
import { OPERATORS, type Criterion, type ObjectRef, type Operator } from '../../conditions/types';
import { describe } from '../../values/describe';
import type { Json } from '../../values/json';
import { isAddonReadyTest, READY, type AddonRef, type Test } from '../model/conditions';
import { capture } from '../validation/capture';
import { reportAll, type Problem, type Report } from '../validation/findings';
import { OBJECT_REF } from '../validation/references';
import { flag, labelName, matching, object, objectName, oneOf, read, text, type Shape } from '../validation/shapes';

export const ADDON = Symbol.for('keelson.Addon');
const CONDITION = Symbol.for('keelson.Condition');

/** An addon, or a construct that owns one, such as `Traefik`. */
export type AddonLike = AddonRef | { readonly addon: AddonRef };

export interface ConditionOptions {
  /**
   * Whether the condition latches: once its layer has been on, it is no longer checked. The operator refuses to change
   * this on a layer that exists, so rename the layer when you do.
   * @default true
   */
  readonly keep?: boolean;
}

const OPTIONS = object<ConditionOptions>({ keep: flag });
const OPERATOR = oneOf(...OPERATORS);
const ADDON_LIKE = matching(
  'an addon, or a construct that owns one. For one that someone else installed, use Addon.existing(scope, name)',
  (value) => addonOf(value) !== undefined,
);

type Subject = (at: string, report: Report) => Test['on'] | undefined;

/** Something about the cluster that switches a layer on, or that an addon waits for. */
export class Condition {
  /** The addon is synced and healthy. */
  static addonReady(addon: AddonLike, options?: ConditionOptions): Condition {
    return new Condition(onAddon(addon), READY, options);
  }

  /** The addon has been ready at some time. */
  static addonDeployed(addon: AddonLike, options?: ConditionOptions): Condition {
    return new Condition(onAddon(addon), { jsonPath: '$.status.deployed', operator: 'Equal', value: true }, options);
  }

  /** One of the addon's conditional layers is on. */
  static layerActive(addon: AddonLike, layer: string, options?: ConditionOptions): Condition {
    const subject: Subject = (at, report) => {
      const on = onAddon(addon)(at, report);
      return on && labelName.read(layer, `${at}.layer`, report) ? { ...on, layer } : undefined;
    };
    const jsonPath = `$.status.phaseValuesSelector[?(@.name=='${String(layer)}')]`;
    return new Condition(subject, { jsonPath, operator: 'Exists' }, options);
  }

  /** The CRD exists. Give its full name, such as `servicemonitors.monitoring.coreos.com`. */
  static crdExists(name: string, options?: ConditionOptions): Condition {
    const ref = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', name };
    const subject: Subject = (at, report) =>
      objectName.read(name, at, report) && CRD_NAME.read(name, at, report) ? { object: ref } : undefined;
    return new Condition(subject, { jsonPath: '$.metadata.name', operator: 'Exists' }, options);
  }

  /** An object of this kind and name exists in the cluster. */
  static objectExists(ref: ObjectRef, options?: ConditionOptions): Condition {
    return new Condition(onObject(ref), { jsonPath: '$.metadata.name', operator: 'Exists' }, options);
  }

  /** A field has this value. `path` is a JSONPath, such as `$.data.mode`. */
  static fieldEquals(
    source: ObjectRef | AddonLike | 'self',
    path: string,
    value: Json,
    options?: ConditionOptions,
  ): Condition {
    return Condition.field(source, path, 'Equal', value, options);
  }

  /** Any criterion. `'self'` is the addon that has the layer. `Exists` and `NotExists` take no value. */
  static field(
    source: ObjectRef | AddonLike | 'self',
    path: string,
    operator: Operator,
    value?: Json,
    options?: ConditionOptions,
  ): Condition {
    const subject =
      source === 'self'
        ? () => ({ self: true as const })
        : Construct.isConstruct(source) || typeof source === 'string'
          ? onAddon(source)
          : onObject(source);
    return new Condition(subject, { jsonPath: path, operator, value }, options);
  }

  private constructor(
    private readonly subject: Subject,
    private readonly criterion: Omit<Criterion, 'source' | 'keep'>,
    private readonly options: ConditionOptions = {},
  ) {
    if (typeof subject !== 'function') {
      throw new Error(
        'A Condition is not made with `new`. Write Condition.addonReady(addon), or another of its methods.',
      );
    }
    Object.defineProperty(this, CONDITION, { value: true });
  }

  /** A condition has no place in the tree, so its mistakes are reported where it is used. @internal */
  _check(at: string, report: Report): Test | undefined {
    const problems: Problem[] = [];
    const complain: Report = (problem) => problems.push(problem);
    const on = this.subject(at, complain);
    const { keep } = read(OPTIONS, this.options, `${at}.options`, complain);
    const jsonPath = read(text(), this.criterion.jsonPath, `${at}.path`, complain);
    const operator = read(OPERATOR, this.criterion.operator, `${at}.operator`, complain);
    const { tree, placeholders } = capture({ value: this.criterion.value }, at, complain);
    if (placeholders.length > 0)
      complain({ message: `\`${at}\` compares with a token or a reference.`, fix: 'Give a plain value.' });
    if (!reportAll(problems, report) || !on) return undefined;

    const criterion = { jsonPath, operator, ...(tree as { value?: Json }), ...(keep !== undefined && { keep }) };
    const faults = isAddonReadyTest(criterion) ? [] : criterionProblems(criterion);
    const fix = "Mend the condition. keelson's docs/guides/addons.md lists what each operator takes.";
    for (const fault of faults) report({ message: `\`${at}\`: ${fault.replace(/\.$/, '')}.`, fix });
    return faults.length === 0 ? { ...criterion, on } : undefined;
  }
}

const CRD_NAME = text({ pattern: /\..+\./, expected: 'the full name of a CRD, such as certificates.cert-manager.io' });

export const CONDITION_SHAPE: Shape = {
  expected: 'a Condition',
  read(value, at, report) {
    if (typeof value === 'object' && value !== null && CONDITION in value)
      return (value as unknown as Condition)._check(at, report);
    const fix = 'It must be a Condition, such as Condition.addonReady(addon).';
    return void report({ message: `\`${at}\` is ${describe(value)}.`, fix });
  },
};

function addonOf(value: unknown): AddonRef | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  return ADDON in value ? (value as unknown as AddonRef) : addonOf((value as { addon?: unknown }).addon);
}

function onAddon(value: unknown): Subject {
  return (at, report) => {
    const addon = addonOf(ADDON_LIKE.read(value, `${at}.addon`, report));
    return addon && { addon };
  };
}

function onObject(value: unknown): Subject {
  return (at, report) => ({ object: read(OBJECT_REF, value, `${at}.object`, report) as ObjectRef });
}
