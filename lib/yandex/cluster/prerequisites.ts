export interface SecurityGroupRule {
  readonly direction: 'ingress' | 'egress';
  readonly protocol: 'TCP' | 'ANY';
  readonly fromPort: number;
  readonly toPort: number;
  /** The other end: addresses, or one of Yandex Cloud's predefined targets. */
  readonly peer:
    { readonly cidr: string } | { readonly predefined: 'loadbalancer_healthchecks' | 'self_security_group' };
  readonly description: string;
}

/** What has to exist in Yandex Cloud before the cluster is deployed. */
export interface YandexPrerequisites {
  /** Of the provider's service account, on the folder. */
  readonly roles: readonly string[];
  /** Of the network's default security group, which is the only one that the provider uses. */
  readonly securityGroupRules: readonly SecurityGroupRule[];
}

export function prerequisitesFor(port: number): YandexPrerequisites {
  const allPorts = { fromPort: 0, toPort: 65535 };
  const anywhere = { cidr: '0.0.0.0/0' };
  return {
    roles: ['compute.editor', 'alb.editor'],
    securityGroupRules: [
      {
        direction: 'ingress',
        protocol: 'TCP',
        ...allPorts,
        peer: { predefined: 'loadbalancer_healthchecks' },
        description: 'Health checks of the balancer',
      },
      {
        direction: 'ingress',
        protocol: 'TCP',
        fromPort: port,
        toPort: port,
        peer: anywhere,
        description: 'Kubernetes API',
      },
      {
        direction: 'ingress',
        protocol: 'ANY',
        ...allPorts,
        peer: { predefined: 'self_security_group' },
        description: 'Traffic between nodes',
      },
      { direction: 'egress', protocol: 'ANY', ...allPorts, peer: anywhere, description: 'Images and cloud APIs' },
    ],
  };
}
