import type { YandexClusterProps } from './cluster-props';

export const DEFAULTS = {
  namespace: 'default',
  port: 8443,
  podCidr: '172.25.0.0/16',
  serviceCidr: '172.26.0.0/16',
  sshUser: 'capi',
};

export const DEFAULT_REPLICAS = { controlPlane: 3, pool: 1 };

/** Checked props, with the defaults filled in. */
export type ClusterSettings = YandexClusterProps & typeof DEFAULTS & { readonly name: string };
