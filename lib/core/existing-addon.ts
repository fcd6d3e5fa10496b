import type { Construct } from 'constructs';
import { ADDON, type AddonRef } from './condition';
import { Member } from './member';
import { DNS_SUBDOMAIN } from './names';
import { object, text } from './shapes';

export interface ExistingAddonProps {
  /**
   * The name of its Addon, Application or Helm release.
   * @default the construct's id
   */
  readonly name?: string;
}

const NAME = text({
  ...DNS_SUBDOMAIN,
  maxLength: 63,
  expected: 'an addon\'s name, of at most 63 lower-case letters, digits, "-" and "."',
});
const PROPS = object<ExistingAddonProps>({ name: NAME });

export class ExistingAddon extends Member implements AddonRef {
  readonly name: string;

  constructor(scope: Construct, id: string, props: ExistingAddonProps = {}) {
    super(scope, id);
    Object.defineProperty(this, ADDON, { value: true });
    this.name = this._read(PROPS, props).name ?? this._read(NAME, id, 'id');
    this._atSynthesis((draft) => draft.existingAddons.push(this));
  }
}
