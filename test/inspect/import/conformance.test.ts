import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { render, renderConverged } from '../../../lib/inspect/render';
import type { Loose } from '../../support';
import { failuresOf } from '../../support/sweep';
import { outcome, roundTrip } from './support';

interface Case {
  readonly name: string;
  readonly addon: string;
  readonly objects: Loose[];
}

const FOLDER = join(__dirname, '../../fixtures/conformance');

function check({ objects: given }: Case): void {
  // Status and Secrets belong to the cluster, where they are after the import too.
  const key = ({ kind, metadata }: Loose): string => `${kind}/${metadata.name}`;
  const statuses = new Map(given.map((object) => [key(object), object.status]));
  const objects = [
    ...roundTrip(given).objects.map((object) =>
      statuses.get(key(object)) ? { ...object, status: statuses.get(key(object)) } : object,
    ),
    ...given.filter(({ kind }) => kind === 'Secret'),
  ];
  expect(outcome(render(objects))).toEqual(outcome(render(given)));
  expect(outcome(renderConverged(objects))).toEqual(outcome(renderConverged(given)));
}

const FILES = readdirSync(FOLDER).filter((file) => file.endsWith('.json'));

test.each(FILES)('each case in %s renders the same after an import', (file) => {
  const cases = JSON.parse(readFileSync(join(FOLDER, file), 'utf8')) as Case[];
  expect(failuresOf(cases, ({ addon, name }) => `${addon} ${name}`, check)).toEqual([]);
});
