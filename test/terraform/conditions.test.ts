// A rule on a variable becomes a condition that Terraform decides. These tests give the variables values.
import { DataResource, TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, MetalLb, SecretRef, Traefik } from 'keelson';
import { CHART, terraform, type Loose } from '../support';
import { evaluate } from '../support/hcl';

type Model = (cluster: Construct, variable: (name: string) => string) => unknown;

function stackOf(model: Model): Loose {
  return terraform((cluster, stack) => model(cluster, (name) => new TerraformVariable(stack, name, {}).stringValue));
}

/** The messages of the validations and preconditions that these values fail. */
function refusals(model: Model, values: Record<string, string | null>): string[] {
  const { variable, resource } = stackOf(model);
  const rules = [
    ...Object.values<Loose>(variable).flatMap(({ validation = [] }) => validation),
    ...Object.values<Loose>(resource.helm_release).flatMap(({ lifecycle }) => lifecycle?.precondition ?? []),
  ];
  const failed = rules.filter(({ condition }) => !isAboutHelm(condition) && evaluate(condition, values) !== true);
  return [...new Set(failed.map(({ error_message }) => error_message))];
}

/** Every variable in values is also checked for characters that the Helm provider cannot pass on. */
const isAboutHelm = (condition: string) => condition.includes('jsonencode');

const saying = (...texts: string[]) => texts.map((text) => expect.stringContaining(text));

describe('a reserved address', () => {
  const POOLS = ['192.0.2.0/28', '198.51.100.10-198.51.100.20', '2001:db8::/120'];
  const reserved: Model = (cluster, variable) =>
    new MetalLb(cluster, 'metallb', { addresses: POOLS }).reserve(variable('address'));

  test.each(['192.0.2.0', '192.0.2.15', '198.51.100.10', '198.51.100.20', '2001:db8::ff', null])(
    '%s is accepted, because it is in one of the pools or is not set',
    (address) => expect(refusals(reserved, { address })).toEqual([]),
  );

  test.each(['192.0.2.16', '198.51.100.9', '198.51.100.21', '2001:db8::100'])('%s is outside the pools', (address) =>
    expect(refusals(reserved, { address })).toEqual(saying('address var.address is outside MetalLB pool')),
  );

  test.each(['', 'lb.example.com', '192.0.2', '192.0.2.256', '192.0.2.03', '192.0.2.3/32', '2001:db8::g'])(
    '"%s" is refused once, as no address',
    (address) => expect(refusals(reserved, { address })).toEqual(saying('is not an IP address')),
  );

  test.each([
    ['192.0.2.0/28', '192.0.2.15', []],
    ['192.0.2.0/28', '192.0.2.16', ['is outside']],
    ['192.0.2.250 - 192.0.3.5', '192.0.2.250', []],
    ['192.0.2.250 - 192.0.3.5', '192.0.3.5', []],
    ['192.0.2.250 - 192.0.3.5', '192.0.2.249', ['is outside']],
    ['192.0.2.250 - 192.0.3.5', '192.0.3.6', ['is outside']],
    ['192.0.2.0/28', '2001:db8::1', ['is outside']],
  ])('in a pool that is a variable with the value %s, %s gives %j', (pool, address, expected) => {
    const model: Model = (cluster, variable) =>
      new MetalLb(cluster, 'metallb', { addresses: [variable('pool')] }).reserve(variable('address'));
    expect(refusals(model, { pool, address })).toEqual(saying(...expected));
  });

  test.each([
    ['192.0.2.2', []],
    ['192.0.2.1', ['reserved twice']],
    ['2001:DB8:0::1', ['reserved twice']],
  ])('%s beside two others gives %j', (address, expected) => {
    const model: Model = (cluster, variable) => {
      const metallb = new MetalLb(cluster, 'metallb', { addresses: POOLS });
      for (const each of ['192.0.2.1', '2001:db8::1', variable('address')]) metallb.reserve(each);
    };
    expect(refusals(model, { address })).toEqual(saying(...expected));
  });
});

describe('a pool', () => {
  const alone: Model = (cluster, variable) => new MetalLb(cluster, 'metallb', { addresses: [variable('pool')] });

  test.each([
    '192.0.2.0/28',
    '192.0.2.9-192.0.2.10',
    '192.0.2.9 - 192.0.2.9',
    '2001:db8::/64',
    '2001:db8::1-2001:db8::9',
  ])('%s is a range', (pool) => expect(refusals(alone, { pool })).toEqual([]));

  test.each([
    '192.0.2.1',
    '192.0.2.0/33',
    '192.0.2.10-192.0.2.9',
    '192.0.2.1-x',
    'x-192.0.2.1',
    '192.0.2.1-192.0.2.2-192.0.2.3',
  ])('%s is no range', (pool) => expect(refusals(alone, { pool })).toEqual(saying('is not a range of addresses')));

  test.each([
    ['192.0.2.0/28', []],
    ['192.0.2.32-192.0.2.40', []],
    ['192.0.2.0/24', ['overlaps']],
    ['192.0.2.20/30', ['overlaps']],
    ['192.0.2.10-192.0.2.16', ['overlaps']],
    ['192.0.2.31-192.0.2.40', ['overlaps']],
  ])('%s beside 192.0.2.16/28 gives %j, in either order', (pool, expected) => {
    for (const order of [(all: string[]) => all, (all: string[]) => all.reverse()]) {
      const model: Model = (cluster, variable) =>
        new MetalLb(cluster, 'metallb', { addresses: order(['192.0.2.16/28', variable('pool')]) });
      expect(refusals(model, { pool })).toEqual(saying(...expected));
    }
  });
});

test("a dashboard's login must be an htpasswd line", () => {
  const service = { name: 'web', namespace: 'apps', port: 80 };
  const model: Model = (cluster) =>
    new Traefik(cluster, 'traefik').expose('web', {
      service,
      host: 'web.example.com',
      basicAuth: SecretRef.named('users'),
    });
  expect(refusals(model, { users: `admin:$2y$05$${'a'.repeat(53)}` })).toEqual([]);
  expect(refusals(model, { users: 'hunter2' })).toEqual(saying('looks like a plain password'));
});

test('a host must have the form and the length of a DNS name', () => {
  const service = { name: 'web', namespace: 'apps', port: 80 };
  const model: Model = (cluster, variable) =>
    new Traefik(cluster, 'traefik').expose('web', { service, host: variable('host') });
  const ofLength = (length: number) => `${'a.'.repeat(125)}${'a'.repeat(length - 250)}`;
  expect(refusals(model, { host: ofLength(253) })).toEqual([]);
  expect(refusals(model, { host: ofLength(254) })).toEqual(saying('is not valid: var.host'));
  expect(refusals(model, { host: 'https://example.com' })).toEqual(saying('is not valid: var.host'));
});

test("a rule over two variables guards its own construct's resources, and no others", () => {
  const { resource } = stackOf((cluster, variable) => {
    new MetalLb(cluster, 'metallb', { addresses: [variable('pool')] }).reserve(variable('address'));
    new Addon(cluster, 'other', CHART);
  });
  expect(resource.helm_release.metallb.lifecycle.precondition).toHaveLength(1);
  expect(resource.helm_release.other.lifecycle).toBeUndefined();
});

test('a rule of a construct that deploys nothing guards every resource', () => {
  const { resource } = stackOf((cluster, variable) => {
    MetalLb.existing(cluster, 'metallb', { addresses: [variable('pool')] }).reserve(variable('address'));
    new Addon(cluster, 'other', CHART);
  });
  expect(resource.helm_release.other.lifecycle.precondition).toEqual([
    expect.objectContaining({ error_message: expect.stringContaining('is outside MetalLB pool') }),
  ]);
});

test("a rule on a resource's attribute guards the release that reads it", () => {
  const { resource } = terraform(
    (cluster, stack) => new Addon(cluster, 'web', { ...CHART, values: { id: new DataResource(stack, 'own').id } }),
  );
  expect(resource.helm_release.web.lifecycle.precondition).toEqual([
    expect.objectContaining({ condition: expect.stringContaining('terraform_data.own.id') }),
  ]);
});
