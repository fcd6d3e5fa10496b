import { decodeText } from '../../lib/values/text';

const TEXT = 'name: значение ✓ 😀 \ufffd\r\n';

test.each([
  ['UTF-8', (text: string) => Buffer.from(text)],
  ['UTF-16LE', (text: string) => Buffer.from(text, 'utf16le')],
  ['UTF-16BE', (text: string) => Buffer.from(text, 'utf16le').swap16()],
])('%s is read with and without a byte order mark', (_, encode) => {
  expect(decodeText(encode(TEXT))).toBe(TEXT);
  expect(decodeText(encode(`\ufeff${TEXT}`))).toBe(TEXT);
});

test('no bytes are no text', () => {
  expect(decodeText(new Uint8Array())).toBe('');
});

test.each([
  [Buffer.from('a: 1\nb: café\n', 'latin1'), 2, 'not UTF-8'],
  [Buffer.from('\ufeffa: 1\n\nb', 'utf16le').subarray(0, -1), 3, 'not UTF-16'],
  [Buffer.from('fffe000061000000', 'hex'), 1, 'UTF-32'],
])('other bytes are refused with their line (%#)', (bytes, line, cause) => {
  expect(() => decodeText(bytes)).toThrow(expect.objectContaining({ line, message: expect.stringContaining(cause) }));
});
