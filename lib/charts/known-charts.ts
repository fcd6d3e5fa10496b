// What keelson knows of particular charts, where more than one part of it needs that.
import { unlessThrows } from '../values/catch-error';
import { getKey } from '../values/json';
import { parseVersion } from '../values/semver';
import { isExact } from './versions';

export const CILIUM_CHART = { chart: 'cilium', repoUrl: 'https://helm.cilium.io', namespace: 'kube-system' };

/** By chart: how many minor versions one upgrade may go forward and back. */
const UPGRADE_STEPS = {
  cilium: { forward: 1, back: 1 },
  longhorn: { forward: 1, back: 0 },
};

/** Says why the chart's makers do not support this change of version, if they do not. */
export function unsupportedUpgrade(chart: string, from: string, to: string): string | undefined {
  const steps = getKey(UPGRADE_STEPS, chart);
  const [was, is] = [from, to].map((text) => (isExact(text) ? unlessThrows(() => parseVersion(text)) : undefined));
  if (!steps || !was || !is || was.major !== is.major) return undefined;
  const distance = Number(is.minor) - Number(was.minor);
  if (steps.back === 0 && (distance || Number(is.patch) - Number(was.patch)) < 0) return 'It cannot be downgraded';
  return distance > steps.forward || -distance > steps.back
    ? 'It skips a minor version, and has to go through each in turn'
    : undefined;
}
