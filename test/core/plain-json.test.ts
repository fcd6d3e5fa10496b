import { ApiObject, App, Chart, JsonPatch, Lazy, type IResolver } from 'cdk8s';
import fc from 'fast-check';
import { plainJsonOf } from '../../lib/core/synthesis/plain-json';

function objectWith(props: object, resolvers?: IResolver[]): ApiObject {
  const chart = new Chart(new App({ resolvers }), 'chart', { namespace: 'shop', labels: { team: 'shop' } });
  return new ApiObject(chart, 'object', { ...props, apiVersion: 'example.com/v1', kind: 'Widget' });
}

const plain = (object: ApiObject) => plainJsonOf(object, App.of(object).resolvers)?.json;

test("gives what cdk8s's own toJson gives, with the keys in the same order", () => {
  const key = fc.constantFrom('a', 'B', '10', '9', 'value', 'name', 'labels', 'spec', '');
  const leaf = fc.constantFrom(null, undefined, '', 'text', 0, 1.5, false, [], {});
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie('tree'), { maxLength: 3 }),
      fc.dictionary(key, tie('tree'), { maxKeys: 4, noNullPrototype: true }),
    ),
  }));
  const map = fc.dictionary(key, tree, { noNullPrototype: true });
  fc.assert(
    fc.property(map, map, map, (body, metadata, annotations) => {
      const object = objectWith({ ...body, metadata: { ...metadata, name: 'one', annotations } });
      object.metadata.addFinalizers(...Object.keys(body));
      expect(plain(object)).toStrictEqual(object.toJson());
      expect(JSON.stringify(plain(object))).toBe(JSON.stringify(object.toJson()));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('leaves to cdk8s whatever is more than JSON', () => {
  const patched = objectWith({});
  patched.addJsonPatch(JsonPatch.add('/spec', {}));
  const objects = [
    patched,
    objectWith({}, [{ resolve: () => undefined }]),
    objectWith({ spec: Lazy.any({ produce: () => 1 }) }),
    objectWith({ spec: { resolve: () => 1 } }),
    objectWith({ spec: new Date(0) }),
    objectWith({ spec: JSON.parse('{"__proto__": {"a": 1}}') }),
    Object.assign(objectWith({}), { toJson: () => ({}) }),
  ];
  expect(objects.map(plain)).toEqual(objects.map(() => undefined));
});

test('says when `capture` has to look at the result', () => {
  const isOrdinary = (spec: unknown) => plainJsonOf(objectWith({ spec }), [])?.isOrdinary;
  const special = ['https://user:password@example.com', { '${TfToken[1]}': 1 }, [null], NaN, 1n];
  expect([{ a: ['text', 1, true] }, ...special].map(isOrdinary)).toEqual([true, ...special.map(() => false)]);
});
