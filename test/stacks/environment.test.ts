import { existingFromEnvironment } from '../../stacks/environment';

function existingFor(KEELSON_EXISTING: string | undefined) {
  jest.replaceProperty(process, 'env', { KEELSON_EXISTING });
  return existingFromEnvironment();
}

afterEach(() => jest.restoreAllMocks());

test.each([
  [undefined, []],
  ['', []],
  ['longhorn', ['longhorn']],
  ['metallb, longhorn', ['metallb', 'longhorn']],
])('KEELSON_EXISTING=%j means %j', (value, names) => {
  expect(existingFor(value)).toEqual(names);
});

test('a misspelt part ends the app, which would otherwise install it a second time', () => {
  const error = jest.spyOn(console, 'error').mockImplementation(() => undefined);
  jest.spyOn(process, 'exit').mockImplementation((status) => {
    throw new Error(`exit ${String(status)}`);
  });
  expect(() => existingFor('metallb,longhron')).toThrow('exit 1');
  expect(error).toHaveBeenCalledWith(expect.stringContaining('KEELSON_EXISTING: "longhron" is not a part'));
});
