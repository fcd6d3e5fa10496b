import type { Construct } from 'constructs';
import type { AddonRef } from '../model/conditions';
import { contribute, reporter } from '../model/construct-state';
import { ADDON_NAME } from '../model/release-shapes';
import { object } from '../validation/shapes';
import { Component, readProps } from './component';
import { ADDON } from './condition';

/** Refers to something that someone else installed. Nothing is deployed for it. */
export abstract class ExistingComponent extends Component {
  /** The public types hide this method. It reports a call from plain JavaScript. @internal */
  addLayer(): void {
    refuseChange(this, 'addLayer');
  }
}

/** Keeps the target from emitting a namespace, because someone else has created it. */
export function leaveNamespace(component: Component, name: string): void {
  contribute(component, ({ namespaces, target }) => {
    namespaces.push({ construct: component, destination: target._destination, name, labels: 'existing' });
  });
}

/** Reports that plain JavaScript called a method which only the managed form of the construct supports. */
export function refuseChange(component: ExistingComponent, method: string): void {
  reporter(component)({
    message: `\`${method}\` cannot change what someone else installed.`,
    fix: 'Remove the call, or manage the installation: create the construct with `new`, not with `existing`.',
  });
}

export interface ExistingAddonProps {
  /**
   * The name of its Addon, Application or Helm release.
   * @default the construct's id
   */
  readonly name?: string;
}

const PROPS = object<ExistingAddonProps>({ name: ADDON_NAME });

export class ExistingAddon extends ExistingComponent implements AddonRef {
  readonly name: string;

  constructor(scope: Construct, id: string, props: ExistingAddonProps = {}) {
    super(scope, id);
    Object.defineProperty(this, ADDON, { value: true });
    this.name = readProps(this, PROPS, props).name ?? readProps(this, ADDON_NAME, id, 'id');
    contribute(this, (draft) => draft.existingAddons.push(this));
  }
}
