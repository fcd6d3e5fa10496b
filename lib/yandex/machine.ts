import { isDeferred } from '../core/deferred';
import type { Problem } from '../core/findings';
import { integer, matching, object, text, type Shape } from '../core/shapes';
import { suggest } from '../values/suggest';
import { DISK_STEPS, PLATFORMS, RETIRED_ZONES, ZONES, type Platform } from './machine-tables';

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
  /** The boot disk. */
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

/** Not a number, if the text is not a quantity. */
function toGib(quantity: string): number {
  const [, amount, binary, decimal] = QUANTITY.exec(quantity) ?? [];
  const power = ' KMGT'.indexOf((binary ?? decimal ?? ' ').toUpperCase());
  return (Number(amount) * (binary ? 1024 : 1000) ** power) / GIB;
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

/** What the cloud would refuse about a machine that has passed `MACHINE`. */
export function machineProblems(props: MachineProps | undefined, zone: string): Problem[] {
  const spec = toMachineSpec(props);
  const platform = PLATFORMS.get(spec.platformID);
  const problems = platform
    ? [placementProblem(spec, platform, zone), gpuProblem(spec), resourceProblem(spec, platform)]
    : [unknownPlatform(spec), unitProblem(spec)];
  return [...problems, diskProblem(spec)].flatMap((problem) => (problem ? { ...problem, check: 'machine-shape' } : []));
}

export function zoneProblems(zone: string): Problem[] {
  if (isDeferred(zone) || ZONES.includes(zone)) return [];
  const state = RETIRED_ZONES.includes(zone) ? 'has been retired' : 'is not one that keelson knows';
  return [
    {
      severity: 'warning',
      check: 'zone',
      message: `zone "${zone}" ${state}.`,
      fix: `The known zones are ${ZONES.join(', ')}.`,
    },
  ];
}

/** Of two that are equally near, the larger: too little of something is the worse surprise. */
function closest(wanted: number, choices: readonly number[]): number {
  return choices.reduce((best, choice) => (Math.abs(choice - wanted) <= Math.abs(best - wanted) ? choice : best));
}

function unknownPlatform({ platformID }: MachineSpec): Problem {
  return {
    severity: 'warning',
    message: `platform "${platformID}" is not one that keelson knows, so its cores and memory are not checked.`,
    fix: suggest(platformID, [...PLATFORMS.keys()]),
  };
}

function placementProblem({ platformID }: MachineSpec, { notIn }: Platform, zone: string): Problem | undefined {
  if (!notIn?.includes(zone)) return undefined;
  const here = [...PLATFORMS].filter(([, other]) => !other.notIn?.includes(zone)).map(([name]) => name);
  const zones = ZONES.filter((other) => !notIn.includes(other));
  return {
    message: `platform ${platformID} is not offered in ${zone}.`,
    fix: `Use another platform (${here.join(', ')}) or another zone (${zones.join(', ')}).`,
  };
}

function gpuProblem({ platformID, resources }: MachineSpec): Problem | undefined {
  if (!resources.gpus) return undefined;
  return {
    message: `platform ${platformID} has no GPUs.`,
    fix: 'Remove `gpus`, or use a platform such as gpu-standard-v3.',
  };
}

/** Only the first: the choice of cores depends on the fraction, and the choice of memory on the cores. */
function resourceProblem({ platformID, resources }: MachineSpec, platform: Platform): Problem | undefined {
  const { cores, memory, coreFraction = 100 } = resources;
  const choose = (prop: string, wanted: number, choices: readonly number[], unit = ''): string =>
    `The nearest valid \`${prop}\` is ${closest(wanted, choices)}${unit}. It offers ${choices.map((choice) => choice + unit).join(', ')}.`;

  const offer = platform.byFraction.get(coreFraction);
  if (!offer) {
    return {
      message: `platform ${platformID} does not offer a core fraction of ${coreFraction}.`,
      fix: choose('coreFraction', coreFraction, [...platform.byFraction.keys()]),
    };
  }
  const subject = `platform ${platformID}${coreFraction === 100 ? '' : ` at a core fraction of ${coreFraction}`}`;
  if (!offer.cores.includes(cores)) {
    return { message: `${subject} does not offer ${cores} cores.`, fix: choose('cores', cores, offer.cores) };
  }
  const sizes = offer.gibPerCore.map((gib) => gib * cores).filter((gib) => gib <= (platform.maxGib ?? Infinity));
  if (sizes.includes(toGib(memory))) return undefined;
  return {
    message: `${subject} does not offer ${memory} of memory with ${cores} cores${unitHint(memory)}.`,
    fix: choose('memory', meantGib(memory), sizes, 'Gi'),
  };
}

/** Whoever writes 64G, or 64 with no unit, means 64Gi, even where another size is nearer in bytes. */
function meantGib(quantity: string): number {
  if (/^[\d.]{1,4}$/.test(quantity)) return Number(quantity);
  return toGib(quantity.replace(/[MGT]$/, '$&i'));
}

function unitHint(quantity: string): string {
  return meantGib(quantity) === toGib(quantity) ? '' : ` (${quantity} is not ${meantGib(quantity)}Gi)`;
}

function unitProblem({ resources: { memory } }: MachineSpec): Problem | undefined {
  if (Number.isInteger(toGib(memory) * 4)) return undefined;
  return {
    message: `no platform offers ${memory} of memory${unitHint(memory)}.`,
    fix: `Give it in Gi, such as ${Math.ceil(meantGib(memory))}Gi.`,
  };
}

function diskProblem({ bootDisk: { typeID, size } }: MachineSpec): Problem | undefined {
  if (!DISK_STEPS.has(typeID)) {
    return { message: `there is no disk type "${typeID}".`, fix: suggest(typeID, [...DISK_STEPS.keys()]) };
  }
  const step = DISK_STEPS.get(typeID);
  const gib = toGib(size);
  if (step !== undefined && gib % step !== 0) {
    return {
      message: `a ${typeID} disk comes in multiples of ${step}Gi, and ${size} is not one${unitHint(size)}.`,
      fix: `The nearest valid \`disk.size\` is ${Math.max(1, Math.round(meantGib(size) / step)) * step}Gi.`,
    };
  }
  if (gib >= 1 && unitHint(size) === '') return undefined;
  return {
    ...(gib >= 1 && { severity: 'warning' }),
    message: `a boot disk of ${size} is ${gib < 1 ? 'too small for any image' : 'smaller than it looks'}${unitHint(size)}.`,
    fix: `Give its size in Gi, such as ${meantGib(size) < 1 ? 100 : Math.ceil(meantGib(size))}Gi.`,
  };
}
