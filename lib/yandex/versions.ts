// Which versions fit each other.
import type { Problem } from '../extend';

/** The minor versions of Kubernetes that Cluster API 1.10 supports, from the oldest to the newest. */
const SUPPORTED = { workload: [27, 33], management: [29, 33] } as const;

/** The node image that the provider's makers publish, and its version of Kubernetes. */
const PUBLIC_IMAGE = { id: 'fd8a3kknu25826s8hbq3', version: 'v1.31.4' };

/** The minor version. Returns NaN for another major version, a range or a Terraform token. */
export function minorOf(version: string, major: number): number {
  return Number(new RegExp(`^v?${major}\\.(\\d+)\\.\\d`).exec(version)?.[1]);
}

/** Only a warning, since no webhook refuses such a version. */
export function supportProblems(version: string, role: keyof typeof SUPPORTED = 'workload'): Problem[] {
  const [oldest, newest] = SUPPORTED[role];
  const minor = minorOf(`${version}.0`, 1);
  if (!(minor < oldest || minor > newest)) return [];
  return [
    {
      severity: 'warning',
      check: 'version-support',
      message: `Cluster API 1.10, which \`YandexProvider\` installs, does not support Kubernetes ${version} in a ${role} cluster.`,
      fix: `Use a version from 1.${oldest} to 1.${newest}.`,
    },
  ];
}

export function imageProblems(imageId: string, version: string): Problem[] {
  if (imageId !== PUBLIC_IMAGE.id || version === PUBLIC_IMAGE.version) return [];
  return [
    {
      severity: 'warning',
      check: 'version-support',
      message: `the image ${imageId} has the kubeadm and the kubelet of ${PUBLIC_IMAGE.version}, and \`version\` is ${version}.`,
      fix: `Use ${PUBLIC_IMAGE.version}, or an image that was built for ${version}.`,
    },
  ];
}
