import { decodeText } from '../../lib/values/text';

const TEXT = 'name: значение ✓ 😀 \ufffd\r\n';

const utf16le = (text: string): Buffer => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a byte order mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE with a byte order mark', utf16le(`\ufeff${TEXT}`)],
  ['UTF-16BE with a byte order mark', utf16le(`\ufeff${TEXT}`).swap16()],
])('%s is read', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test('no bytes are no text', () => {
  expect(decodeText(new Uint8Array())).toBe('');
});

test.each([
  [Buffer.from('a: 1\nb: café\n', 'latin1'), 2, 'not UTF-8'],
  [Buffer.from('\ufeffa: 1\n\nb', 'utf16le').subarray(0, -1), 3, 'not UTF-16'],
  [Buffer.from('fffe000061000000', 'hex'), 1, 'UTF-32'],
  [utf16le('a: 1\n'), 1, 'UTF-16 without a byte order mark'],
  [utf16le(TEXT).swap16(), 1, 'UTF-16 without a byte order mark'],
  [Buffer.from('a: 1\nb: \0\n'), 2, 'NUL bytes'],
])('other bytes are refused with their line (%#)', (bytes, line, cause) => {
  expect(() => decodeText(bytes)).toThrow(expect.objectContaining({ line, message: expect.stringContaining(cause) }));
});
