import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexManifests } from '../../lib/inspect/operator-objects';
import { render, type RenderedAddon } from '../../lib/inspect/render';
import { passAll } from '../../lib/operator/converge';
import type { JsonMap } from '../../lib/values/json';
import { parseValues } from '../../lib/values/yaml/reader';

interface Case {
  readonly name: string;
  readonly addon: string;
  readonly objects: JsonMap[];
  readonly expect: JsonMap;
}

const FOLDER = join(__dirname, '../fixtures/conformance');

/** Two writers may spell the same YAML differently. */
function withParsedValues(application: unknown): unknown {
  return JSON.parse(JSON.stringify(application), (key, value) => {
    if (key === 'helm') return { ...value, values: parseValues(value.values) };
    if (value?.name !== 'HELM_VALUES') return value;
    return { ...value, value: parseValues(Buffer.from(value.value, 'base64').toString()) };
  });
}

describe.each(readdirSync(FOLDER).filter((file) => file.endsWith('.json')))('the operator on %s', (file) => {
  const cases = JSON.parse(readFileSync(join(FOLDER, file), 'utf8')) as Case[];

  test.each(cases.map((each) => [`${each.addon} ${each.name}`, each] as const))('%s', (_, each) => {
    const result = render(each.objects).addons[each.addon];
    const { error, application: recorded, ...expected } = each.expect;
    if (error) {
      expect(result).toEqual({ error: expect.stringMatching(/^Addon\w* "/) });
      expect(passAll(indexManifests(each.objects)).get(each.addon)).toMatchObject({ stage: error });
      return;
    }
    const { application, ...actual } = result as RenderedAddon;
    // As JSON, which is how the answers were recorded.
    expect(JSON.parse(JSON.stringify(actual))).toEqual(JSON.parse(JSON.stringify(expected)));
    if (recorded) expect(withParsedValues(application)).toEqual(withParsedValues(recorded));
  });
});
