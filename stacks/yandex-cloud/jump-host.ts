import { DataResource, type TerraformStack } from 'cdktf';
import { escapeTemplate } from '../../lib/terraform/hcl/syntax';
import { Lookup, Resource } from './elements';
import type { Network } from './network';
import type { CloudSettings, JumpHostProps } from './props';
import { allow, ANYWHERE, asBlocks, NODE_RULES } from './security-rules';

const USER = 'ubuntu';

/** Returns the host as ssh takes it. */
export function addJumpHost(
  stack: TerraformStack,
  cloud: CloudSettings,
  props: JumpHostProps,
  network: Network,
): string {
  const name = `${cloud.name}-jump-host`;
  const [zone = ''] = cloud.zones;
  const group = new Resource(stack, 'vpc_security_group', 'jump-host', {
    name,
    network_id: network.id,
    ...asBlocks([
      allow('SSH', props.allowFrom ?? ANYWHERE, 22),
      ...NODE_RULES.filter(({ direction }) => direction === 'egress'),
    ]),
  });
  const image = new Lookup(stack, 'compute_image', 'jump-host', { family: 'ubuntu-2404-lts' });
  const keys = escapeTemplate(props.sshKeys.map((key) => `${USER}:${key.trim()}`).join('\n'));
  // cloud-init installs keys only at the first boot.
  new DataResource(stack, 'jump-host-keys', { input: { keys } });
  const host = new Resource(
    stack,
    'compute_instance',
    'jump-host',
    {
      name,
      zone,
      platform_id: 'standard-v3',
      resources: { cores: 2, core_fraction: 20, memory: 1 },
      boot_disk: { initialize_params: { image_id: image.getStringAttribute('id'), size: 20 } },
      network_interface: [{ subnet_id: network.subnets.get(zone)?.id, nat: true, security_group_ids: [group.id] }],
      metadata: { 'ssh-keys': keys },
    },
    // The family gets a new image every week, and each would replace the machine.
    {
      lifecycle: {
        ignoreChanges: ['boot_disk[0].initialize_params[0].image_id'],
        replaceTriggeredBy: ['terraform_data.jump-host-keys'],
      },
    },
  );
  return `${USER}@${host.getStringAttribute('network_interface[0].nat_ip_address')}`;
}
