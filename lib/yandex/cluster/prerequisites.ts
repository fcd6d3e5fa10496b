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
  /** The roles that the provider's service account needs on the folder. */
  readonly roles: readonly string[];
  /** The rules that the network's default security group needs. The provider uses no other group. */
  readonly securityGroupRules: readonly SecurityGroupRule[];
}

export function prerequisitesFor(port: number): YandexPrerequisites {
  const allPorts = (
    direction: SecurityGroupRule['direction'],
    protocol: SecurityGroupRule['protocol'],
    peer: SecurityGroupRule['peer'],
    description: string,
  ): SecurityGroupRule => ({ direction, protocol, fromPort: 0, toPort: 65535, peer, description });
  const anywhere = { cidr: '0.0.0.0/0' };
  return {
    roles: ['compute.editor', 'alb.editor'],
    securityGroupRules: [
      allPorts('ingress', 'TCP', { predefined: 'loadbalancer_healthchecks' }, 'Health checks of the balancer'),
      { ...allPorts('ingress', 'TCP', anywhere, 'Kubernetes API'), fromPort: port, toPort: port },
      allPorts('ingress', 'ANY', { predefined: 'self_security_group' }, 'Traffic between nodes'),
      allPorts('egress', 'ANY', anywhere, 'Images and cloud APIs'),
    ],
  };
}
