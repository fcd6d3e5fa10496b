import { integer, matching, object, text, type Shape } from '../../extend';

export interface DiskProps {
  /**
   * `network-ssd`, `network-hdd`, or, in multiples of 93Gi, `network-ssd-nonreplicated` or `network-ssd-io-m3`.
   * @default 'network-ssd'
   */
  readonly type?: string;
  /** @default '100Gi' */
  readonly size?: string;
}

export interface MachineProps {
  /** @default 'standard-v3' */
  readonly platform?: string;
  /** @default 2 */
  readonly cores?: number;
  /**
   * The guaranteed share of each core, in percent.
   * @default 100
   */
  readonly coreFraction?: number;
  /**
   * A Kubernetes quantity. The cloud counts in Gi, and 4G is less than 4Gi.
   * @default '4Gi'
   */
  readonly memory?: string;
  /**
   * Needs a GPU platform.
   * @default none
   */
  readonly gpus?: number;
  /** The boot disk. @default a 100Gi network-ssd */
  readonly disk?: DiskProps;
}

/** The part of a YandexMachine's spec that does not depend on where the machine is or what it boots. */
export interface MachineSpec {
  readonly platformID: string;
  readonly resources: {
    readonly cores: number;
    readonly memory: string;
    readonly coreFraction?: number;
    readonly gpus?: number;
  };
  readonly bootDisk: { readonly typeID: string; readonly size: string };
}

const GIB = 2 ** 30;
const QUANTITY = /^(\d+(?:\.\d+)?)(?:([KMGT])i|([kMGT]))?$/;

/** Returns NaN if the text is not a quantity. */
export function toGib(quantity: string): number {
  const [, amount, binary, decimal] = QUANTITY.exec(quantity) ?? [];
  const power = ' KMGT'.indexOf((binary ?? decimal ?? ' ').toUpperCase());
  return (Number(amount) * (binary ? 1024 : 1000) ** power) / GIB;
}

/** How many digits Kubernetes reads as an integer in each unit. With more, or with a fraction, it makes a decimal. */
const INTEGER_DIGITS = { Ti: 2, Gi: 5, Mi: 8, Ki: 11 };

/** The same size in a form that the provider can read. It uses `AsInt64`, which fails on a decimal such as 1.5Ti. */
export function asInteger(quantity: string): string {
  const isInteger = (text: string): boolean =>
    Object.entries(INTEGER_DIGITS).some(([unit, digits]) => new RegExp(`^0*\\d{1,${digits}}${unit}$`).test(text));
  const bytes = Number((toGib(quantity) * GIB).toPrecision(15));
  if (Number.isNaN(bytes) || (quantity.endsWith('i') ? isInteger(quantity) : Number.isInteger(bytes))) return quantity;
  const inUnits = Object.keys(INTEGER_DIGITS).map((unit) => `${bytes / (toGib(`1${unit}`) * GIB)}${unit}`);
  return inUnits.find(isInteger) ?? String(Math.ceil(bytes));
}

const size = matching('a size with its unit, such as "8Gi"', (value) => typeof value === 'string' && toGib(value) > 0);
const identifier = (example: string): Shape =>
  text({ pattern: /^[a-z][-a-z0-9]*$/, maxLength: 50, expected: `an id such as ${example}` });

export const MACHINE = object<MachineProps>({
  platform: identifier('standard-v3'),
  cores: integer(1),
  coreFraction: integer(1, 100),
  memory: size,
  gpus: integer(0),
  disk: object<DiskProps>({ type: identifier('network-ssd'), size }),
});

/** Fills in the defaults of the provider's own cluster template. */
export function toMachineSpec(props: MachineProps = {}): MachineSpec {
  const { platform = 'standard-v3', cores = 2, memory = '4Gi', coreFraction, gpus, disk } = props;
  return {
    platformID: platform,
    resources: { cores, memory, ...(coreFraction && { coreFraction }), ...(gpus ? { gpus } : {}) },
    bootDisk: { typeID: disk?.type ?? 'network-ssd', size: disk?.size ?? '100Gi' },
  };
}

export function overlayMachine(base: MachineProps, changes: MachineProps = {}): MachineProps {
  return { ...base, ...changes, disk: { ...base.disk, ...changes.disk } };
}
