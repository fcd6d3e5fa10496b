import type { Format } from './names';

export const KUBERNETES_VERSION: Format = {
  pattern: /^v?1\.\d{1,3}(\.\d+([-+][-+.\w]+)?)?$/,
  expected: "a Kubernetes version as text, such as '1.31' or 'v1.31.4'",
};

/** The 31 of 'v1.31.4'. */
export function minorOf(version: string | undefined): number | undefined {
  return version === undefined ? undefined : Number(version.split('.')[1]);
}
