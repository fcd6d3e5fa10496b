import { SecretRef, YandexProviderCredentials } from '../../lib';
import { errors, synth } from '../support';

test("the key reaches the provider's Secret, after its namespace", () => {
  const { find, wave } = synth((c) => new YandexProviderCredentials(c, 'capy', { key: SecretRef.named('sa') }), {
    secretStore: { name: 'vault' },
  });
  const secret = find('ExternalSecret', 'yc-sa-key');
  expect(secret.metadata.namespace).toBe('capy-system');
  expect(secret.spec.target.template.data).toEqual({ key: '{{ .sa_0 }}' });
  expect(wave('Namespace', 'capy-system')).toBeLessThan(wave('ExternalSecret', 'yc-sa-key'));
});

test('a literal key is refused without being shown', () => {
  const found = errors((c) => new YandexProviderCredentials(c, 'capy', { key: 'hunter2' as never }));
  expect(found).toEqual([expect.stringContaining('`key` is not a SecretRef')]);
  expect(found[0]).not.toContain('hunter2');
});
