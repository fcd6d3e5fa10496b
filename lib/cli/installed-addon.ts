// Derives an Addon's status on a cluster without the operator, from Argo CD or Helm.
import { OPERATOR_API } from '../operator/types';
import { getPath, type JsonMap } from '../values/json';
import { CliError } from './errors';
import type { Kubectl } from './kubectl';

interface Installation {
  readonly ready: boolean;
  /** Whether an install has ever succeeded. */
  readonly deployed: boolean;
}

async function fromArgoCd(kubectl: Kubectl, name: string): Promise<Installation | undefined> {
  const kind = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };
  const [application, ...others] = await kubectl.list(kind, { fieldSelector: `metadata.name=${name}` });
  if (!application) return undefined;
  if (others.length > 0) throw ambiguous('Argo CD Application', name);
  const status = (...path: string[]): unknown => getPath(application, 'status', ...path);
  const ready = status('sync', 'status') === 'Synced' && status('health', 'status') === 'Healthy';
  return { ready, deployed: ready };
}

/** Helm keeps a Secret for each revision of a release. */
async function fromHelm(kubectl: Kubectl, name: string): Promise<Installation | undefined> {
  const revisions = await kubectl.secretLabels(`owner=helm,name=${name}`);
  if (new Set(revisions.map(({ version }) => version)).size < revisions.length) throw ambiguous('Helm release', name);
  const latest = revisions.toSorted((a, b) => Number(a.version) - Number(b.version)).at(-1);
  if (!latest || latest.status === 'uninstalled') return undefined;
  return { ready: latest.status === 'deployed', deployed: revisions.some(({ status }) => status === 'deployed') };
}

function ambiguous(what: string, name: string): CliError {
  return new CliError(
    `More than one namespace has the ${what} "${name}", so the addon's status is not clear.\n` +
      '  Write the condition against one object, such as its Deployment.',
  );
}

/** The Addon as the operator would show it. `status.deployed` never resets, so `wasDeployed` keeps it true. */
export async function deriveAddon(kubectl: Kubectl, name: string, wasDeployed: boolean): Promise<JsonMap | undefined> {
  const found = (await fromArgoCd(kubectl, name)) ?? (await fromHelm(kubectl, name));
  if (!found) return undefined;
  const conditions = [{ type: 'Ready', status: found.ready ? 'True' : 'False' }];
  const status = { conditions, ...((found.deployed || wasDeployed) && { deployed: true }) };
  return { apiVersion: OPERATOR_API, kind: 'Addon', metadata: { name }, status };
}
