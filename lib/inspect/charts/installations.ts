// The releases of an output, as Helm would be given them.
import type { Installation } from '../../charts/rendering';
import { textAt } from '../../values/json';
import type { AddonItem } from '../diff/types';

export function installationOf(
  { chart, release, values, installer }: AddonItem,
  cluster: Pick<Installation, 'kubernetesVersion' | 'apiVersions'>,
): Installation {
  return {
    chart,
    releaseName: textAt(release.releaseName),
    namespace: textAt(release.namespace),
    values: values?.real ?? {},
    installer: installer.format === 'terraform' ? 'helm' : 'argocd',
    ...cluster,
  };
}
