import type { Labels } from '../../operator/types';
import type { Test } from '../model/conditions';
import type { Installer } from '../model/profile';
import { NO_CONTENT, type Layer, type Values } from '../model/release';
import { SELECTOR_LABELS } from '../model/release-shapes';
import type { Report } from '../validation/findings';
import { checkOneOf, integer, labelName, listOf, object, oneOf, read, text } from '../validation/shapes';
import { CONDITION_SHAPE, type Condition } from './condition';
import { CONTENT_FIELDS, readContent, type ContentProps } from './layer-content';
import { valueLayer, type ValueLayer } from './value-layer';

/** Give one of `values`, `file`, `template`, `layer` and `select`. */
export interface LayerProps<V = Values> extends ContentProps<V> {
  /**
   * From 0 to 100. The higher layer wins. Among equals a conditional layer wins, and then the later one.
   * @default 50
   */
  readonly priority?: number;
  /** The layer is on only once all of these hold. */
  readonly when?: readonly Condition[];
  /**
   * The name of its rule in the AddonPhase. With it, the layer is a rule even without `when`.
   * @default the layer's name
   */
  readonly rule?: string;
  /** Values that other addons use too. */
  readonly layer?: ValueLayer<V>;
  /** The labels of AddonValues that someone else supplies. */
  readonly select?: Labels;
  /** Applies the layer only where the chart is installed by Argo CD, or only where it is installed by Helm. */
  readonly installer?: Installer;
}

const PROPS = object<LayerProps>({
  ...CONTENT_FIELDS,
  priority: integer(0, 100),
  when: listOf(CONDITION_SHAPE),
  rule: text({ pattern: /^/, maxLength: 253, expected: 'a name of at most 253 characters' }),
  layer: valueLayer,
  select: SELECTOR_LABELS,
  installer: oneOf('argocd', 'helm'),
});

const SOURCES = [...Object.keys(CONTENT_FIELDS), 'layer', 'select'];

/** Checks a layer's props. Returns `undefined` if the layer's name is not valid. */
export function readLayer<V>(name: string, props: LayerProps<V>, report: Report): Layer | undefined {
  if (!labelName.read(name, 'layer name', report)) return undefined;
  const label = `layer "${name}"`;
  const checked = read(PROPS, props, `layer ${name}`, report);
  const { priority = 50, when = [], layer: shared, select, installer } = checked;
  checkOneOf(props, SOURCES, label, report);
  if (checked.when && props.when?.length === 0 && !checked.rule) {
    report({
      check: 'empty-when',
      message: `${label} has an empty \`when\`, so it is always on.`,
      fix: 'Add a condition, or leave `when` out.',
    });
  }
  const content = shared?._content ?? (select ? NO_CONTENT : readContent(checked, label, report));
  const rule = checked.rule || (when.length > 0 ? name : undefined);
  const tests = rule === undefined ? undefined : (when as unknown as Test[]);
  return { name, priority, content, installer, shared, select, rule, when: tests };
}
