import { Construct } from 'constructs';
import { LABEL_PREFIX, type Labels } from '../operator/types';
import { checkOneOf, CONTENT_FIELDS, readContent, type Content, type ContentProps, type Values } from './layer-content';
import { checkScope } from './member';
import { LABEL_KEY, LABEL_VALUE, objectName } from './names';
import { atSynthesis, notesOf, reporter } from './notes';
import { mapOf, matching, object, read, text, type Shape } from './shapes';
import { watch } from './synthesis';
import { targetOf } from './target';

export interface ValueLayerProps<V = Values> extends ContentProps<V> {
  /**
   * The name of its AddonValue.
   * @default the construct's id
   */
  readonly name?: string;
  /**
   * The labels by which addons select it, for addons outside the model. Layers with equal labels always apply together.
   * @default derived from the name
   */
  readonly labels?: Labels;
}

const ANY_LABELS = mapOf(LABEL_KEY, text(LABEL_VALUE));

/** Labels that the operator can select by. */
export const SELECTOR_LABELS: Shape = {
  ...ANY_LABELS,
  read(value, at, report) {
    const labels = ANY_LABELS.read(value, at, report) as Labels | undefined;
    if (!labels || Object.keys(labels).some((key) => key.startsWith(LABEL_PREFIX))) return labels;
    report({
      message: `\`${at}\` has no label that starts with ${LABEL_PREFIX}, and the operator ignores all others.`,
      fix: `Add one, such as ${LABEL_PREFIX}values.`,
    });
    return undefined;
  },
};

const PROPS = object<ValueLayerProps>({ ...CONTENT_FIELDS, name: objectName, labels: SELECTOR_LABELS });
const VALUE_LAYER = Symbol.for('keelson.ValueLayer');

export const valueLayer = matching('a ValueLayer', (value) => Construct.isConstruct(value) && VALUE_LAYER in value);

/** Values that several addons share, through `addLayer(name, { layer })`. Outside a target, it can serve many targets. */
export class ValueLayer<V = Values> extends Construct {
  readonly name: string;
  /** @internal */
  readonly _labels?: Labels;
  /** @internal */
  readonly _content: Content;

  constructor(scope: Construct, id: string, props: NoInfer<ValueLayerProps<V>>) {
    super(checkScope(scope, id, 'ValueLayer'), id);
    Object.defineProperty(this, VALUE_LAYER, { value: true });
    watch(this);
    const report = reporter(this);
    const { name, labels, ...content } = read(PROPS, props, '', report);
    checkOneOf(props, Object.keys(CONTENT_FIELDS), 'it', report);
    this.name = name ?? read(objectName, id, 'id', report);
    this._labels = labels;
    this._content = readContent(content, `layer "${this.name}"`, report);
    if (targetOf(this)) atSynthesis(this, (draft) => draft.valueLayers.push(this));
    else notesOf(this).portable = true;
  }
}
