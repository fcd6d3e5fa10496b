// Finds machines that Yandex Cloud would refuse, although their props have the right types.
import type { Problem } from '../../extend';
import { compact } from '../../values/collections';
import { nearest, suggest } from '../../values/suggest';
import { toGib, toMachineSpec, type MachineProps, type MachineSpec } from './machine';
import { DISK_STEPS, PLATFORMS, RETIRED_ZONES, ZONES, type Platform } from './machine-tables';

const KUBEADM_MIN_MIB = 1700;

export function machineProblems(props: MachineProps | undefined, zone: string): Problem[] {
  const spec = toMachineSpec(props);
  const platform = PLATFORMS.get(spec.platformID);
  const problems = platform
    ? [placementProblem(spec, platform, zone), gpuProblem(spec), resourceProblem(spec, platform)]
    : [unknownPlatform(spec), unitProblem(spec)];
  return [...problems, diskProblem(spec)].flatMap((problem) => (problem ? { ...problem, check: 'machine-shape' } : []));
}

export function controlPlaneMachineProblems(props: MachineProps | undefined, zone: string): Problem[] {
  const { memory } = toMachineSpec(props).resources;
  return compact<Problem>([
    ...machineProblems(props, zone),
    meantGib(memory) * 1024 < KUBEADM_MIN_MIB && {
      check: 'machine-shape',
      message: `the control plane has ${memory} of memory, and kubeadm refuses to run it on less than ${KUBEADM_MIN_MIB}Mi.`,
      fix: 'Give it 2Gi or more.',
    },
  ]);
}

export function zoneProblems(zone: string): Problem[] {
  if (ZONES.includes(zone)) return [];
  const isRetired = RETIRED_ZONES.includes(zone);
  const mayBeNew =
    /^ru-central\d-[a-z]$/.test(zone) || (/^[a-z]+(-[a-z]+)?\d-[a-z]$/.test(zone) && !nearest(zone, ZONES));
  const severity = mayBeNew && !isRetired ? 'warning' : 'error';
  const message = `zone "${zone}" ${isRetired ? 'has been retired' : 'is not one that keelson knows'}.`;
  return [{ severity, check: 'zone', message, fix: `The known zones are ${ZONES.join(', ')}.` }];
}

/** The nearest choice. In a tie the larger one wins, because too few resources do more harm than too many. */
function closest(wanted: number, choices: readonly number[]): number {
  return choices.reduce((best, choice) => (Math.abs(choice - wanted) <= Math.abs(best - wanted) ? choice : best));
}

function unknownPlatform({ platformID, resources }: MachineSpec): Problem {
  const known = [...PLATFORMS.keys()];
  const meant = /^(gpu-)?(standard|highfreq)-v\d/.test(platformID) ? undefined : nearest(platformID, known);
  if (meant) return { message: `there is no platform "${platformID}".`, fix: `Did you mean "${meant}"?` };
  if (platformID.startsWith('gpu-') && !resources.gpus) {
    return { message: `platform ${platformID} has no machine without a GPU.`, fix: 'Set `gpus`.' };
  }
  return {
    severity: 'warning',
    message: `platform "${platformID}" is not one that keelson knows, so its cores and memory are not checked.`,
    fix: `The known platforms are ${known.join(', ')}.`,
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

/** Returns only the first problem, because the valid cores depend on the fraction, and the memory on the cores. */
function resourceProblem({ platformID, resources }: MachineSpec, platform: Platform): Problem | undefined {
  const { cores, memory, coreFraction = 100 } = resources;
  const choose = (prop: string, wanted: number, choices: readonly number[], unit = ''): string =>
    `The nearest valid \`${prop}\` is ${closest(wanted, choices)}${unit}. It offers ${choices.map((choice) => choice + unit).join(', ')}.`;

  const offer = platform.byFraction[coreFraction];
  if (!offer) {
    return {
      message: `platform ${platformID} does not offer a core fraction of ${coreFraction}.`,
      fix: choose('coreFraction', coreFraction, Object.keys(platform.byFraction).map(Number)),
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

/** The size in GiB that the user probably meant: 64G, or 64 with no unit, is taken as 64Gi. */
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
