import type { Construct } from 'constructs';
import { ADDON, type AddonRef } from './condition';
import { refuseChange } from './existing';
import { Member } from './component';
import { ADDON_NAME } from '../model/release';
import { object } from '../validation/shapes';

export interface ExistingAddonProps {
  /**
   * The name of its Addon, Application or Helm release.
   * @default the construct's id
   */
  readonly name?: string;
}

const PROPS = object<ExistingAddonProps>({ name: ADDON_NAME });

export class ExistingAddon extends Member implements AddonRef {
  readonly name: string;

  constructor(scope: Construct, id: string, props: ExistingAddonProps = {}) {
    super(scope, id);
    Object.defineProperty(this, ADDON, { value: true });
    this.name = this._read(PROPS, props).name ?? this._read(ADDON_NAME, id, 'id');
    this._atSynthesis((draft) => draft.existingAddons.push(this));
  }

  /** No type offers it. It is here for plain JavaScript. */
  addLayer(): void {
    refuseChange(this, 'addLayer');
  }
}
