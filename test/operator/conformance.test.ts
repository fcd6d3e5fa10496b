import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { render, type RenderedAddon } from '../../lib/inspect/render';
import { passAll } from '../../lib/operator/converge';
import { indexManifests } from '../../lib/inspect/operator-objects';
import type { JsonMap } from '../../lib/values/json';
import { parseValues } from '../../lib/values/yaml/reader';
import { failuresOf } from '../support/sweep';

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

function check(each: Case): void {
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
}

const FILES = readdirSync(FOLDER).filter((file) => file.endsWith('.json'));

test.each(FILES)("each case in %s gets the operator's recorded answer", (file) => {
  const cases = JSON.parse(readFileSync(join(FOLDER, file), 'utf8')) as Case[];
  expect(failuresOf(cases, ({ addon, name }) => `${addon} ${name}`, check)).toEqual([]);
});
