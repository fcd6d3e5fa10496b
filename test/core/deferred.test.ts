import { Token } from 'cdktf';
import { isDeferred } from '../../lib/core/tokens/deferred';

test.each([
  ['string', Token.asString({})],
  ['string within text', `a-${Token.asString({})}-b`],
  ['number', Token.asNumber({})],
  ['number within text', `port ${Token.asNumber({})}`],
  ['list', Token.asList({})],
  ['list of numbers', Token.asNumberList({})],
  ['map', Token.asStringMap({})],
  ['object', Token.asAny({})],
])("recognises CDKTF's %s token", (_, token) => expect(isDeferred(token)).toBe(true));

test.each([['${var.x}'], [-1e300], [['a']], [{ resolve: () => 1 }], [{}], [null]])(
  'takes %j for a known value',
  (value) => expect(isDeferred(value)).toBe(false),
);
