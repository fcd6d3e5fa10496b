// Generated, do not edit. Run `npm run imports` to regenerate.
export type MetalLbValues = {
  imagePullSecrets?: {
    name?: string;
  }[];
  nameOverride?: string;
  fullNameOverride?: string;
  configInLine?: {
    [k: string]: unknown;
  };
  loadBalancerClass?: string;
  rbac?: {
    create?: boolean;
    [k: string]: unknown;
  };
  prometheus?: {
    scrapeAnnotations?: boolean;
    metricsPort?: number;
    secureMetricsPort?: number;
    rbacPrometheus?: boolean;
    serviceAccount?: string;
    namespace?: string;
    podMonitor?: {
      enabled?: boolean;
      additionalMonitors?: {
        [k: string]: unknown;
      };
      jobLabel?: string;
      interval?: number | null;
      metricRelabelings?: {
        [k: string]: unknown;
      }[];
      relabelings?: {
        [k: string]: unknown;
      }[];
      [k: string]: unknown;
    };
    serviceMonitor?: {
      enabled?: boolean;
      jobLabel?: string;
      interval?: number | null;
      metricRelabelings?: {
        [k: string]: unknown;
      }[];
      relabelings?: {
        [k: string]: unknown;
      }[];
      [k: string]: unknown;
    };
    prometheusRule?: {
      enabled?: boolean;
      additionalMonitors?: {
        [k: string]: unknown;
      };
      staleConfig?: PrometheusAlert;
      configNotLoaded?: PrometheusAlert;
      addressPoolExhausted?: PrometheusAlert;
      addressPoolUsage?: {
        enabled?: boolean;
        thresholds?: {
          percent?: number;
          labels?: {
            [k: string]: string;
          };
          [k: string]: unknown;
        }[];
        [k: string]: unknown;
      };
      bgpSessionDown?: PrometheusAlert;
      extraAlerts?: {
        [k: string]: unknown;
      }[];
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  controller?: Component & {
    strategy?: {
      type?: string;
      [k: string]: unknown;
    };
    command?: string;
    webhookMode?: string;
    extraContainers?: {
      [k: string]: unknown;
    }[];
    [k: string]: unknown;
  };
  speaker?: Component & {
    tolerateMaster?: boolean;
    memberlist?: {
      enabled?: boolean;
      mlBindPort?: number;
      mlBindAddrOverride?: string;
      mlSecretKeyPath?: string;
      [k: string]: unknown;
    };
    excludeInterfaces?: {
      enabled?: boolean;
      [k: string]: unknown;
    };
    ignoreExcludeLB?: boolean;
    bgpDebounceTimeout?: number | null;
    updateStrategy?: {
      type?: string;
      [k: string]: unknown;
    };
    runtimeClassName?: string;
    securityContext?: {
      [k: string]: unknown;
    };
    secretName?: string;
    frr?: {
      enabled?: boolean;
      image?: Image;
      metricsPort?: number;
      secureMetricsPort?: number;
      'resources:'?: {
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    command?: string;
    reloader?: {
      resources?: {
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    frrMetrics?: {
      resources?: {
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    initContainers?: {
      cpFrrFiles?: {
        resources?: {
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      cpReloader?: {
        resources?: {
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      cpMetrics?: {
        resources?: {
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    extraContainers?: {
      [k: string]: unknown;
    }[];
    [k: string]: unknown;
  };
  crds?: {
    enabled?: boolean;
    validationFailurePolicy?: 'Ignore' | 'Fail';
    [k: string]: unknown;
  };
  [k: string]: unknown;
};
export type PrometheusAlert = {
  enabled?: boolean;
  labels?: {
    [k: string]: string;
  };
  [k: string]: unknown;
};
export type Component = {
  enabled?: boolean;
  logLevel?: 'all' | 'debug' | 'info' | 'warn' | 'error' | 'none';
  image?: Image;
  serviceAccount?: {
    create?: boolean;
    name?: string;
    annotations?: {
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  resources?: {
    [k: string]: unknown;
  };
  nodeSelector?: {
    [k: string]: unknown;
  };
  tolerations?: {
    [k: string]: unknown;
  }[];
  priorityClassName?: string;
  runtimeClassName?: string;
  affinity?: {
    [k: string]: unknown;
  };
  podAnnotations?: {
    [k: string]: unknown;
  };
  livenessProbe?: Probe;
  readinessProbe?: Probe;
  [k: string]: unknown;
};
export type Image = {
  repository?: string;
  tag?: string | null;
  pullPolicy?: null | ('Always' | 'IfNotPresent' | 'Never');
  [k: string]: unknown;
};
export type Probe = {
  enabled?: boolean;
  failureThreshold?: number;
  initialDelaySeconds?: number;
  periodSeconds?: number;
  successThreshold?: number;
  timeoutSeconds?: number;
  [k: string]: unknown;
};
