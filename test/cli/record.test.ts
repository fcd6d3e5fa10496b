import { readRecord, RECORD } from '../../lib/cli/checkout/record';
import { folderWith } from '../support/cli';

test.each(['\n', '\r\n', '\r', ' \t\n', '\n\n'])('a record whose lines end in %j is read', (ending) => {
  const text = ['\ufeffkeelson-files 1', 'file prod/a.yaml prod in-cluster', 'file b.yaml', 'end', ''].join(ending);
  expect([...(readRecord(folderWith({ [RECORD]: text })) ?? [])]).toEqual([
    ['prod/a.yaml', { owner: { target: 'prod', destination: 'in-cluster' } }],
    ['b.yaml', {}],
  ]);
});
