import { join } from 'node:path';
import { readCharts } from '../../lib/cli/charts/read';
import { checkValues } from '../../lib/inspect/check/charts';
import { upstreamFolder } from './support/upstream';

test('service.type is an error on Traefik 41, and fine on 34', async () => {
  const charts = readCharts([join(await upstreamFolder(), 'charts')]);
  const values = { service: { type: 'NodePort', annotations: { a: 'b' } }, ports: { ssh: { port: 2222 } } };
  expect(checkValues({ chart: 'traefik', version: '34.5.0', values }, charts)).toEqual([]);
  expect(checkValues({ chart: 'traefik', version: '41.3.0', values }, charts)).toMatchObject([
    { severity: 'error', path: ['service', 'type'], fix: 'Did you mean "service.spec.type"?' },
  ]);
});
