// Generated, do not edit. Run `npm run imports` to regenerate.
export type TraefikValues = {
  accessLog?: {
    addInternals?: boolean;
    bufferingSize?: number | null;
    dualOutput?: boolean;
    enabled?: boolean;
    fields?: {
      defaultMode?: 'keep' | 'drop' | 'redact';
      headers?: {
        defaultMode?: 'keep' | 'drop' | 'redact';
        names?: {
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      names?: {
        [k: string]: unknown;
      };
      queryParameters?: {
        defaultMode?: 'keep' | 'drop' | null;
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    filters?: {
      minDuration?: string;
      retryAttempts?: boolean;
      statusCodes?: string;
    };
    format?: 'common' | 'genericCLF' | 'json' | null;
    otlp?: {
      enabled?: boolean;
      grpc?: {
        enabled?: boolean;
        endpoint?: string;
        insecure?: boolean;
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean | null;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      http?: {
        enabled?: boolean;
        endpoint?: string;
        headers?: {
          [k: string]: unknown;
        };
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean | null;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      resourceAttributes?: {
        [k: string]: unknown;
      };
      serviceName?: string | null;
      [k: string]: unknown;
    };
    timezone?: string;
    [k: string]: unknown;
  };
  additionalArguments?: unknown[];
  additionalVolumeMounts?: unknown[];
  affinity?: {
    [k: string]: unknown;
  };
  api?: {
    basePath?: string | null;
    dashboard?: boolean;
    dashboardName?: string | null;
    debug?: boolean | null;
    disableDashboardAd?: boolean | null;
    insecure?: boolean | null;
  };
  autoscaling?: {
    behavior?: {
      [k: string]: unknown;
    };
    enabled?: boolean;
    maxReplicas?: number | null;
    metrics?: unknown[];
    minReplicas?: number | null;
    scaleTargetRef?: {
      apiVersion?: string;
      kind?: string;
      name?: string;
      [k: string]: unknown;
    };
  };
  certificatesResolvers?: {
    [k: string]: unknown;
  };
  commonLabels?: {
    [k: string]: unknown;
  };
  core?: {
    defaultRuleSyntax?: string;
    strictTLSOptions?: boolean;
  };
  deployment?: {
    additionalContainers?: unknown[];
    additionalVolumes?: unknown[];
    annotations?: {
      [k: string]: unknown;
    };
    dnsConfig?: {
      [k: string]: unknown;
    };
    dnsPolicy?: string;
    enabled?: boolean;
    goMemLimitPercentage?: number;
    healthchecksHost?: string;
    healthchecksPort?: string | number | null;
    healthchecksScheme?: 'HTTP' | 'HTTPS' | null;
    hostAliases?: unknown[];
    hostUsers?: boolean | null;
    imagePullSecrets?: unknown[];
    initContainers?: unknown[];
    kind?: string;
    labels?: {
      [k: string]: unknown;
    };
    lifecycle?: {
      [k: string]: unknown;
    };
    livenessPath?: string;
    minReadySeconds?: number;
    podAnnotations?: {
      [k: string]: unknown;
    };
    podLabels?: {
      [k: string]: unknown;
    };
    readinessPath?: string;
    replicas?: number | null;
    revisionHistoryLimit?: number | null;
    runtimeClassName?: string;
    shareProcessNamespace?: boolean;
    terminationGracePeriodSeconds?: number;
    tmpVolume?: {
      emptyDir?: {
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  enabled?: true;
  env?: unknown[];
  envFrom?: unknown[];
  experimental?: {
    abortOnPluginFailure?: boolean;
    fastProxy?: {
      debug?: boolean;
      enabled?: boolean;
      [k: string]: unknown;
    };
    knative?: boolean;
    kubernetesGateway?: {
      enabled?: boolean;
      [k: string]: unknown;
    };
    localPlugins?: {
      [k: string]: unknown;
    };
    otlpLogs?: boolean;
    plugins?: {
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  extraObjects?: unknown[];
  fullnameOverride?: string;
  gateway?: {
    annotations?: {
      [k: string]: unknown;
    };
    defaultScope?: 'All' | 'None' | null;
    enabled?: boolean;
    infrastructure?: {
      [k: string]: unknown;
    };
    listeners?: {
      web?: {
        hostname?: string;
        namespacePolicy?: {
          [k: string]: unknown;
        } | null;
        port?: number;
        protocol?: string;
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    name?: string;
    namespace?: string;
    [k: string]: unknown;
  };
  gatewayClass?: {
    enabled?: boolean;
    labels?: {
      [k: string]: unknown;
    };
    name?: string;
  };
  global?: {
    azure?: {
      enabled?: boolean;
      images?: {
        hub?: {
          image?: string;
          registry?: string;
          tag?: string;
          [k: string]: unknown;
        };
        proxy?: {
          image?: string;
          registry?: string;
          tag?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    checkNewVersion?: boolean;
    notAppendXForwardedFor?: boolean;
    sendAnonymousUsage?: boolean;
    [k: string]: unknown;
  };
  hostNetwork?: boolean;
  hub?: {
    aigateway?: {
      enabled?: boolean;
      maxRequestBodySize?: number | null;
      [k: string]: unknown;
    };
    apimanagement?: {
      admission?: {
        annotations?: {
          [k: string]: unknown;
        };
        customWebhookCertificate?: {
          [k: string]: unknown;
        };
        listenAddr?: string;
        restartOnCertificateChange?: boolean;
        secretName?: string;
        selfManagedCertificate?: boolean;
        [k: string]: unknown;
      };
      enabled?: boolean;
      openApi?: {
        validateRequestMethodAndPath?: boolean;
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    enabled?: boolean | null;
    hardened?: boolean;
    mcpgateway?: {
      enabled?: boolean;
      maxRequestBodySize?: number | null;
      [k: string]: unknown;
    };
    namespaces?: unknown[];
    offline?: boolean | null;
    pluginRegistry?: {
      sources?: {
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    providers?: {
      consulCatalogEnterprise?: {
        cache?: boolean;
        connectAware?: boolean;
        connectByDefault?: boolean;
        constraints?: string;
        defaultRule?: string;
        enabled?: boolean;
        endpoint?: {
          address?: string;
          datacenter?: string;
          endpointWaitTime?: number | null;
          httpauth?: {
            password?: string;
            username?: string;
            [k: string]: unknown;
          };
          scheme?: string;
          tls?: {
            ca?: string;
            cert?: string;
            insecureSkipVerify?: boolean;
            key?: string;
            [k: string]: unknown;
          };
          token?: string;
          [k: string]: unknown;
        };
        exposedByDefault?: boolean;
        namespaces?: string;
        partition?: string;
        prefix?: string;
        refreshInterval?: number;
        requireConsistent?: boolean;
        serviceName?: string;
        stale?: boolean;
        strictChecks?: string;
        watch?: boolean;
        [k: string]: unknown;
      };
      ec2?: {
        accessKeyID?: string;
        constraints?: string;
        defaultRule?: string;
        enabled?: boolean;
        exposedByDefault?: boolean;
        filters?: {
          [k: string]: unknown;
        }[];
        ipMode?: '' | 'private' | 'public' | 'ipv6';
        refreshSeconds?: number;
        region?: string;
        secretAccessKey?: string;
        securityGroupPortDiscovery?: {
          enabled?: boolean;
          excludedPorts?: unknown[];
        };
      };
      microcks?: {
        auth?: {
          clientId?: string;
          clientSecret?: string;
          endpoint?: string;
          token?: string;
          [k: string]: unknown;
        };
        enabled?: boolean;
        endpoint?: string;
        pollInterval?: number;
        pollTimeout?: number;
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      multicluster?: {
        children?: {
          [k: string]: {
            address?: string;
            serversTransport?: {
              certificates?: unknown[];
              cipherSuites?: unknown[];
              disableHTTP2?: boolean | null;
              forwardingTimeouts?: {
                dialTimeout?: string | number | null;
                idleConnTimeout?: string | number | null;
                pingTimeout?: string | number | null;
                readIdleTimeout?: string | number | null;
                readTimeout?: string | number | null;
                responseHeaderTimeout?: string | number | null;
                writeTimeout?: string | number | null;
                [k: string]: unknown;
              };
              insecureSkipVerify?: boolean | null;
              maxIdleConnsPerHost?: number | null;
              maxVersion?: string;
              minVersion?: string;
              peerCertURI?: string;
              rootCAs?: unknown[];
              serverName?: string;
              spiffe?: {
                ids?: unknown[];
                trustDomain?: string | number | null;
                [k: string]: unknown;
              };
              [k: string]: unknown;
            };
          };
        };
        enabled?: boolean;
        pollInterval?: number;
        pollTimeout?: number;
        [k: string]: unknown;
      };
      nutanixPrismCentral?: {
        allowedVpcs?: unknown[];
        apiKey?: string;
        enabled?: boolean;
        endpoint?: string;
        filename?: string;
        password?: string;
        pollInterval?: number;
        pollTimeout?: number;
        serviceNameCategoryKey?: string;
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean;
          key?: string;
          [k: string]: unknown;
        };
        username?: string;
      };
      [k: string]: unknown;
    };
    redis?: {
      cluster?: boolean | null;
      database?: number | null;
      endpoints?: string;
      password?: string;
      sentinel?: {
        masterset?: string;
        password?: string;
        username?: string;
        [k: string]: unknown;
      };
      timeout?: string;
      tls?: {
        ca?: string;
        cert?: string;
        insecureSkipVerify?: boolean;
        key?: string;
        [k: string]: unknown;
      };
      username?: string;
      [k: string]: unknown;
    };
    sendlogs?: boolean | null;
    token?: string;
    tokenMountPath?: string;
    tracing?: {
      additionalTraceHeaders?: {
        enabled?: boolean;
        traceContext?: {
          parentId?: string;
          traceId?: string;
          traceParent?: string;
          traceState?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
  };
  image?: {
    digest?: string | null;
    pullPolicy?: string;
    registry?: string | null;
    repository?: string | null;
    tag?: string | null;
  };
  ingressClass?: {
    enabled?: boolean;
    isDefaultClass?: boolean;
    name?: string;
  };
  ingressRoute?: {
    dashboard?: {
      annotations?: {
        [k: string]: unknown;
      };
      enabled?: boolean;
      entryPoints?: string[];
      labels?: {
        [k: string]: unknown;
      };
      matchRule?: string;
      middlewares?: unknown[];
      services?: {
        kind?: string;
        name?: string;
        [k: string]: unknown;
      }[];
      tls?: {
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    healthcheck?: {
      annotations?: {
        [k: string]: unknown;
      };
      enabled?: boolean;
      entryPoints?: string[];
      labels?: {
        [k: string]: unknown;
      };
      matchRule?: string;
      middlewares?: unknown[];
      services?: {
        kind?: string;
        name?: string;
        [k: string]: unknown;
      }[];
      tls?: {
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  instanceLabelOverride?: string;
  livenessProbe?: {
    failureThreshold?: number;
    initialDelaySeconds?: number;
    periodSeconds?: number;
    successThreshold?: number;
    timeoutSeconds?: number;
  };
  log?: {
    filePath?: string;
    format?: 'common' | 'json' | null;
    level?: 'TRACE' | 'DEBUG' | 'INFO' | 'WARN' | 'ERROR' | 'FATAL' | 'PANIC';
    noColor?: boolean;
    otlp?: {
      enabled?: boolean;
      grpc?: {
        enabled?: boolean;
        endpoint?: string;
        insecure?: boolean;
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean | null;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      http?: {
        enabled?: boolean;
        endpoint?: string;
        headers?: {
          [k: string]: unknown;
        };
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean | null;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      resourceAttributes?: {
        [k: string]: unknown;
      };
      serviceName?: string | null;
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  metrics?: {
    addInternals?: boolean;
    otlp?: {
      addEntryPointsLabels?: boolean | null;
      addRoutersLabels?: boolean | null;
      addServicesLabels?: boolean | null;
      enabled?: boolean;
      explicitBoundaries?: unknown[];
      grpc?: {
        enabled?: boolean;
        endpoint?: string;
        insecure?: boolean;
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean | null;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      http?: {
        enabled?: boolean;
        endpoint?: string;
        headers?: {
          [k: string]: unknown;
        };
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean | null;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      pushInterval?: string;
      resourceAttributes?: {
        [k: string]: unknown;
      };
      serviceName?: string | null;
      [k: string]: unknown;
    };
    prometheus?: {
      addEntryPointsLabels?: boolean | null;
      addRoutersLabels?: boolean | null;
      addServicesLabels?: boolean | null;
      buckets?: string;
      disableAPICheck?: boolean | null;
      entryPoint?: string;
      headerLabels?: {
        [k: string]: unknown;
      } | null;
      manualRouting?: boolean;
      prometheusRule?: {
        additionalLabels?: {
          [k: string]: unknown;
        };
        apiVersion?: string;
        enabled?: boolean;
        namespace?: string;
        [k: string]: unknown;
      };
      service?: {
        annotations?: {
          [k: string]: unknown;
        };
        enabled?: boolean;
        labels?: {
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      serviceMonitor?: {
        additionalLabels?: {
          [k: string]: unknown;
        };
        apiVersion?: string;
        enableHttp2?: boolean;
        enabled?: boolean;
        followRedirects?: boolean;
        honorLabels?: boolean;
        honorTimestamps?: boolean;
        interval?: string;
        jobLabel?: string;
        metricRelabelings?: unknown[];
        namespace?: string;
        namespaceSelector?: {
          [k: string]: unknown;
        };
        relabelings?: unknown[];
        scrapeTimeout?: string;
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  nameOverride?: string;
  namespaceOverride?: string;
  nodeSelector?: {
    [k: string]: unknown;
  };
  oci_meta?: {
    enabled?: boolean;
    images?: {
      hub?: {
        image?: string;
        tag?: string;
        [k: string]: unknown;
      };
      proxy?: {
        image?: string;
        tag?: string;
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    repo?: string;
    [k: string]: unknown;
  };
  ocsp?: {
    enabled?: boolean;
    responderOverrides?: {
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  offering_version?: string | null;
  persistence?: {
    accessMode?: string;
    annotations?: {
      [k: string]: unknown;
    };
    emptyDir?: {
      [k: string]: unknown;
    };
    enabled?: boolean;
    existingClaim?: string;
    name?: string;
    path?: string;
    size?: string;
    storageClass?: string | null;
    subPath?: string;
    volumeName?: string;
    [k: string]: unknown;
  };
  podDisruptionBudget?: {
    enabled?: boolean;
    maxUnavailable?: string | number | null;
    minAvailable?: string | number | null;
  };
  podSecurityContext?: {
    runAsGroup?: number;
    runAsNonRoot?: boolean;
    runAsUser?: number;
    seccompProfile?: {
      type?: string;
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  ports?: {
    [k: string]: {
      allowACMEByPass?: boolean;
      appProtocol?: string | null;
      asDefault?: boolean | null;
      containerPort?: number | null;
      expose?: {
        default?: boolean;
        [k: string]: unknown;
      };
      exposedPort?: number;
      forwardedHeaders?: {
        insecure?: boolean;
        notAppendXForwardedFor?: boolean;
        trustedIPs?: unknown[];
        [k: string]: unknown;
      };
      hostIP?: string | null;
      hostPort?: number | null;
      http?: {
        encodedCharacters?: {
          allowEncodedBackSlash?: boolean | null;
          allowEncodedHash?: boolean | null;
          allowEncodedNullCharacter?: boolean | null;
          allowEncodedPercent?: boolean | null;
          allowEncodedQuestionMark?: boolean | null;
          allowEncodedSemicolon?: boolean | null;
          allowEncodedSlash?: boolean | null;
        };
        maxHeaderBytes?: number | null;
        middlewares?: unknown[] | null;
        redirections?: {
          entryPoint?: {
            [k: string]: unknown;
          };
          [k: string]: unknown;
        };
        sanitizePath?: boolean | null;
        tls?: {
          certResolver?: string;
          domains?: unknown[];
          enabled?: boolean;
          options?: string;
          [k: string]: unknown;
        };
        underscoreHeadersStrategy?: 'keep' | 'delete' | 'reject' | null;
        [k: string]: unknown;
      };
      http3?: {
        advertisedPort?: number | null;
        enabled?: boolean;
        [k: string]: unknown;
      };
      nodePort?: number | null;
      observability?: {
        accessLogs?: boolean | null;
        metrics?: boolean | null;
        traceVerbosity?: 'minimal' | 'detailed' | null;
        tracing?: boolean | null;
      };
      port?: number;
      protocol?: string;
      proxyProtocol?: {
        insecure?: boolean;
        trustedIPs?: unknown[];
        [k: string]: unknown;
      };
      targetPort?: string | number | null;
      transport?: {
        keepAliveMaxRequests?: number | null;
        keepAliveMaxTime?: string | number | null;
        lifeCycle?: {
          graceTimeOut?: string | number | null;
          requestAcceptGraceTimeout?: string | number | null;
          [k: string]: unknown;
        };
        respondingTimeouts?: {
          idleTimeout?: string | number | null;
          readTimeout?: string | number | null;
          writeTimeout?: string | number | null;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      uplink?: boolean | null;
    };
  };
  priorityClassName?: string;
  providers?: {
    file?: {
      content?: {
        [k: string]: unknown;
      };
      enabled?: boolean;
      watch?: boolean;
    };
    knative?: {
      enabled?: boolean;
      labelSelector?: string;
      namespaces?: unknown[];
    };
    kubernetesCRD?: {
      allowCrossNamespace?: boolean;
      allowEmptyServices?: boolean;
      allowExternalNameServices?: boolean;
      crossProviderNamespaces?: unknown[];
      defaultTLSResourcesNamespace?: string;
      enabled?: boolean;
      ingressClass?: string;
      labelSelector?: string;
      namespaces?: unknown[];
      nativeLBByDefault?: boolean;
      safeNaming?: boolean;
    };
    kubernetesGateway?: {
      burst?: number | null;
      crossProviderNamespaces?: unknown[];
      enabled?: boolean;
      experimentalChannel?: boolean;
      labelSelector?: string;
      namespaces?: unknown[];
      nativeLBByDefault?: boolean;
      qps?: number | null;
      statusAddress?: {
        hostname?: string;
        ip?: string;
        service?: {
          enabled?: boolean;
          name?: string;
          namespace?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
    };
    kubernetesIngress?: {
      allowEmptyServices?: boolean;
      allowExternalNameServices?: boolean;
      crossProviderNamespaces?: unknown[];
      disableIngressClassLookup?: boolean;
      enabled?: boolean;
      ingressClass?: string | null;
      ingressEndpoint?: {
        hostname?: string | null;
        ip?: string | null;
      };
      labelSelector?: string | null;
      namespaces?: unknown[];
      nativeLBByDefault?: boolean;
      publishedService?: {
        enabled?: boolean;
        pathOverride?: string;
        [k: string]: unknown;
      };
      strictPrefixMatching?: boolean;
    };
    kubernetesIngressNGINX?: {
      allowCrossNamespaceResources?: boolean | null;
      allowSnippetAnnotations?: boolean | null;
      certAuthFilePath?: string;
      clientBodyBufferSize?: number | null;
      controllerClass?: string;
      customHTTPErrors?: unknown[];
      defaultBackendService?: string;
      disableSvcExternalName?: boolean;
      enabled?: boolean;
      endpoint?: string;
      globalAllowedResponseHeaders?: unknown[];
      globalAuthUrl?: string;
      httpEntryPoint?: string;
      httpsEntryPoint?: string;
      ingressClass?: string;
      ingressClassByName?: boolean;
      ipAllowListStrategy?: {
        depth?: number;
        excludedIPS?: unknown[];
        ipv6Subnet?: number;
        [k: string]: unknown;
      };
      modsec?: {
        enabled?: boolean;
        owaspCoreRules?: boolean;
        snippet?: string;
      };
      proxyBodySize?: number | null;
      proxyBufferSize?: number | null;
      proxyBuffering?: boolean | null;
      proxyBuffersNumber?: number | null;
      proxyConnectTimeout?: number | null;
      proxyNextUpstream?: string;
      proxyNextUpstreamTimeout?: number | null;
      proxyNextUpstreamTries?: number | null;
      proxyReadTimeout?: number | null;
      proxyRequestBuffering?: boolean | null;
      proxySendTimeout?: number | null;
      publishService?: {
        enabled?: boolean;
        pathOverride?: string;
        [k: string]: unknown;
      };
      publishStatusAddress?: string;
      strictValidatePathType?: boolean | null;
      throttleDuration?: string;
      token?: string;
      upstreamKeepaliveTimeout?: number | null;
      watchIngressWithoutClass?: boolean;
      watchNamespace?: string;
      watchNamespaceSelector?: string;
    };
    precedence?: unknown[];
  };
  rbac?: {
    aggregateTo?: unknown[];
    enabled?: boolean;
    namespaced?: boolean;
  };
  readinessProbe?: {
    failureThreshold?: number;
    initialDelaySeconds?: number;
    periodSeconds?: number;
    successThreshold?: number;
    timeoutSeconds?: number;
  };
  resources?: {
    [k: string]: unknown;
  };
  securityContext?: {
    allowPrivilegeEscalation?: boolean;
    capabilities?: {
      drop?: string[];
      [k: string]: unknown;
    };
    readOnlyRootFilesystem?: boolean;
    [k: string]: unknown;
  };
  service?: {
    additionalServices?: {
      [k: string]: unknown;
    };
    annotations?: {
      [k: string]: unknown;
    };
    annotationsTCP?: {
      [k: string]: unknown;
    };
    annotationsUDP?: {
      [k: string]: unknown;
    };
    enabled?: boolean;
    labels?: {
      [k: string]: unknown;
    };
    nameOverride?: string | null;
    single?: boolean;
    spec?: {
      type?: string;
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  serviceAccount?: {
    name?: string;
  };
  serviceAccountAnnotations?: {
    [k: string]: unknown;
  };
  startupProbe?: {
    [k: string]: unknown;
  };
  tlsOptions?: {
    [k: string]: unknown;
  };
  tlsStore?: {
    [k: string]: unknown;
  };
  tolerations?: unknown[];
  topologySpreadConstraints?: unknown[];
  tracing?: {
    addInternals?: boolean;
    capturedRequestHeaders?: unknown[];
    capturedResponseHeaders?: unknown[];
    otlp?: {
      enabled?: boolean;
      grpc?: {
        enabled?: boolean;
        endpoint?: string;
        insecure?: boolean;
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean | null;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      http?: {
        enabled?: boolean;
        endpoint?: string;
        headers?: {
          [k: string]: unknown;
        };
        tls?: {
          ca?: string;
          cert?: string;
          insecureSkipVerify?: boolean | null;
          key?: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
      [k: string]: unknown;
    };
    resourceAttributes?: {
      [k: string]: unknown;
    };
    safeQueryParams?: unknown[];
    sampleRate?: number | null;
    serviceName?: string | null;
  };
  updateStrategy?: {
    rollingUpdate?: {
      maxSurge?: number | string | null;
      maxUnavailable?: number | string | null;
      [k: string]: unknown;
    };
    type?: string;
  };
  versionOverride?: string;
  volumes?: unknown[];
};
