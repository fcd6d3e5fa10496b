import { TerraformVariable } from 'cdktf';
import { Addon, ManagedSecret, MetalLb, SecretRef } from 'keelson';
import { CHART, terraform } from '../support';

test("a secret's variable defaults to null and refuses it, so that Terraform fails and does not prompt", () => {
  const { variable } = terraform((cluster) => {
    new ManagedSecret(cluster, 'login', { namespace: 'default', data: { users: SecretRef.named('users') } });
  });
  expect(variable.users).toMatchObject({
    default: null,
    sensitive: true,
    validation: [{ condition: '${var.users != null}' }],
  });
});

test('a variable in values is encoded, with the one line break that JSON leaves bare', () => {
  const { resource } = terraform((cluster, stack) => {
    new Addon(cluster, 'app', { ...CHART, values: { note: new TerraformVariable(stack, 'note', {}).stringValue } });
  });
  expect(resource.helm_release.app.values).toEqual([
    'note: ${replace(jsonencode(var.note), "\\u0085", "\\\\u0085")}\n',
  ]);
});

test('a rule over two variables guards the resources as a precondition', () => {
  const { resource } = terraform((cluster, stack) => {
    const variable = (name: string) => new TerraformVariable(stack, name, {}).stringValue;
    new MetalLb(cluster, 'metallb', { addresses: [variable('pool')] }).reserve(variable('address'));
  });
  expect(resource.helm_release.metallb.lifecycle.precondition).toEqual([
    {
      condition: expect.stringMatching(/var\.address.*var\.pool/),
      error_message: expect.stringContaining('is outside MetalLB pool'),
    },
  ]);
});
