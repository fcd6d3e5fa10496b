import { Construct } from 'constructs';
import type { Labels } from '../../operator/types';
import { contribute, inputReporter, ensureState } from '../model/construct-state';
import type { Content, Values } from '../model/release';
import { METADATA_FIELDS, SELECTOR_LABELS } from '../model/release-shapes';
import type { Draft } from '../model/draft';
import { joinSynthesis } from '../synthesis/session';
import { checkOneOf, matching, object, objectName, read } from '../validation/shapes';
import { checkScope, readProps } from './component';
import { CONTENT_FIELDS, readContent, type ContentProps } from './layer-content';
import { secretValueProblems } from './secret-values';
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
  /** The annotations of its AddonValue. */
  readonly annotations?: Labels;
}

const PROPS = object<ValueLayerProps>({
  ...CONTENT_FIELDS,
  ...METADATA_FIELDS,
  name: objectName,
  labels: SELECTOR_LABELS,
});
const VALUE_LAYER = Symbol.for('keelson.ValueLayer');

export const valueLayer = matching('a ValueLayer', (value) => Construct.isConstruct(value) && VALUE_LAYER in value);

/** Values that addons share through `addLayer(name, { layer })`. Outside a target, it can serve many targets. */
export class ValueLayer<V = Values> extends Construct {
  readonly name: string;
  /** @internal */
  readonly _labels?: Labels;
  /** @internal */
  readonly _annotations?: Labels;
  /** @internal */
  readonly _content: Content;

  constructor(scope: Construct, id: string, props: NoInfer<ValueLayerProps<V>>) {
    super(checkScope(scope, id, 'ValueLayer'), id);
    Object.defineProperty(this, VALUE_LAYER, { value: true });
    joinSynthesis(this);
    const report = inputReporter(this);
    const { name, labels, annotations, ...content } = read(PROPS, props, '', report);
    checkOneOf(props, Object.keys(CONTENT_FIELDS), 'it', report);
    this.name = name ?? readProps(this, objectName, id, 'id');
    this._labels = labels;
    this._annotations = annotations;
    this._content = readContent(content, `layer "${this.name}"`, report);
    if (targetOf(this)) contribute(this, (draft) => this.addTo(draft));
    else ensureState(this).portable = true;
  }

  private addTo(draft: Draft): void {
    draft.valueLayers.push(this);
    // Only the operator's target writes a layer that no addon uses.
    if (!draft.target._profile.evaluatesConditions) return;
    for (const problem of secretValueProblems({}, { name: this.name, content: this._content }))
      draft.report(this, problem);
  }
}
