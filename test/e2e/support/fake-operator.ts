import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { render } from '../../../lib/inspect/render';
import { APPLICATIONS, type Loose } from './argo-cd';
import type { Rig } from './rig';

const API = '/apis/addons.in-cloud.io/v1alpha1';

/**
 * Stands in for the addon operator until the rig ends. It makes each Addon's Application as `keelson render` does, which
 * the conformance cases hold to the real operator, and reports the Application's state in the Addon's conditions.
 */
export function startFakeOperator(rig: Rig): void {
  let running = true;
  const loop = (async () => {
    while (running) {
      // An object may change in mid-pass. The next pass catches up.
      await reconcile(rig).catch(() => undefined);
      await sleep(300);
    }
  })();
  rig.sandbox.defer(() => {
    running = false;
    return loop;
  });
}

async function reconcile({ api }: Rig): Promise<void> {
  const list = async (path: string): Promise<Loose[]> => JSON.parse(await api('GET', path)).items;
  const [addons, values, applications] = await Promise.all(
    [`${API}/addons`, `${API}/addonvalues`, APPLICATIONS].map(list),
  );
  for (const [name, rendered] of Object.entries(render([...addons!, ...values!]).addons)) {
    if ('error' in rendered || !rendered.dependenciesMet) continue;
    const addon = addons!.find(({ metadata }) => metadata.name === name);
    const wanted: Loose = JSON.parse(JSON.stringify(rendered.application));
    let live = applications!.find(({ metadata }) => metadata.name === name);
    if (!live) live = JSON.parse(await api('POST', APPLICATIONS, wanted));
    else if (!isDeepStrictEqual(live.spec.source, wanted.spec.source))
      live = JSON.parse(await api('PATCH', `${APPLICATIONS}/${name}`, { spec: wanted.spec }));
    await api('PATCH', `${API}/addons/${name}/status`, { status: { conditions: conditionsOf(addon, live) } });
  }
}

function conditionsOf({ metadata, status }: Loose, { spec, status: { sync = {}, health = {} } = {} }: Loose): object[] {
  const syncReason = isDeepStrictEqual(sync.comparedTo?.source, spec.source) ? sync.status : 'Stale';
  const [synced, healthy] = [syncReason === 'Synced', health.status === 'Healthy'];
  const condition = (type: string, holds: boolean, reason: string) => {
    const value = holds ? 'True' : 'False';
    const same = status?.conditions?.find((each: Loose) => each.type === type && each.status === value);
    const lastTransitionTime = same?.lastTransitionTime ?? new Date().toISOString().replace(/\.\d+/, '');
    return { type, status: value, reason, message: '', observedGeneration: metadata.generation, lastTransitionTime };
  };
  return [
    condition('Synced', synced, syncReason),
    condition('Healthy', healthy, health.status ?? 'Unknown'),
    condition('Ready', synced && healthy, synced && healthy ? 'FullyReconciled' : 'NotSynced'),
  ];
}
