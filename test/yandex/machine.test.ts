import type { Problem } from '../../lib/core/validation/findings';
import { read } from '../../lib/core/validation/shapes';
import { MACHINE, toMachineSpec, type MachineProps } from '../../lib/yandex/cluster/machine';
import { machineProblems, zoneProblems } from '../../lib/yandex/cluster/machine-rules';

const ZONE = 'ru-central1-a';

test("a machine with no props has the defaults of the provider's template", () => {
  expect(toMachineSpec(undefined)).toStrictEqual({
    platformID: 'standard-v3',
    resources: { cores: 2, memory: '4Gi' },
    bootDisk: { typeID: 'network-ssd', size: '100Gi' },
  });
});

test('every prop reaches the spec', () => {
  const resources = { cores: 8, memory: '32Gi', coreFraction: 100, gpus: 1 };
  expect(
    toMachineSpec({ platform: 'standard-v3-t4', ...resources, disk: { type: 'network-hdd', size: '1Ti' } }),
  ).toEqual({
    platformID: 'standard-v3-t4',
    resources,
    bootDisk: { typeID: 'network-hdd', size: '1Ti' },
  });
});

test.each<MachineProps>([
  {},
  { cores: 8, memory: '32Gi', disk: { type: 'network-ssd', size: '100Gi' } },
  { memory: '4096Mi' },
  { memory: '4294967296' },
  { platform: 'standard-v2', coreFraction: 5, memory: '0.5Gi' },
  { cores: 80, memory: '640Gi' },
  { disk: { type: 'network-ssd-io-m3', size: '186Gi' } },
])('%j is offered', (props) => expect(machineProblems(props, ZONE)).toEqual([]));

test.each<[MachineProps, string]>([
  [{ cores: 3 }, '`cores` is 4.'],
  [{ cores: 18 }, '`cores` is 20.'],
  [{ cores: 8, coreFraction: 50 }, '`cores` is 4.'],
  [{ coreFraction: 5 }, '`coreFraction` is 20.'],
  [{ cores: 8 }, '`memory` is 8Gi.'],
  [{ memory: '4G' }, '`memory` is 4Gi.'],
  [{ cores: 4, memory: '64G' }, '`memory` is 64Gi.'],
  [{ memory: '8' }, '`memory` is 8Gi.'],
  [{ cores: 96, memory: '768Gi' }, '`memory` is 576Gi.'],
  [{ gpus: 1 }, 'Remove `gpus`'],
  [{ disk: { type: 'network-ssd-nonreplicated' } }, '`disk.size` is 93Gi.'],
  [{ disk: { type: 'network-sdd' } }, 'Did you mean "network-ssd"?'],
  [{ disk: { size: '50' } }, 'such as 50Gi'],
])('%j is refused, with the way out', (props, fix) => {
  expect(machineProblems(props, ZONE)).toEqual([
    { check: 'machine-shape', message: expect.any(String), fix: expect.stringContaining(fix) },
  ]);
});

test('a platform is refused in a zone that lacks it', () => {
  expect(machineProblems({ platform: 'standard-v1' }, 'ru-central1-d')).toMatchObject([
    { message: 'platform standard-v1 is not offered in ru-central1-d.', fix: expect.stringContaining('standard-v3') },
  ]);
});

test('an unknown platform is a warning, and decimal memory is still refused on it', () => {
  const [platform, memory] = machineProblems({ platform: 'standard-v4a', cores: 3, memory: '4G' }, ZONE);
  expect(platform).toMatchObject({ severity: 'warning', check: 'machine-shape' });
  expect(memory).toEqual({
    check: 'machine-shape',
    message: expect.stringContaining('4G is not 4Gi'),
    fix: expect.any(String),
  });
});

test('a disk size in decimal units is a warning', () => {
  expect(machineProblems({ disk: { size: '100G' } }, ZONE)).toMatchObject([{ severity: 'warning' }]);
});

test.each(['kz1-a', 'ru-central1-m'])('the zone %s may be new, and is only a warning', (zone) => {
  expect(zoneProblems(zone)).toMatchObject([{ severity: 'warning', check: 'zone' }]);
});

test('props of the wrong type are each reported, and leave a usable machine', () => {
  const problems: Problem[] = [];
  const props = read<unknown>(MACHINE, { cores: '4', memory: '8GB', disk: { size: 100 }, core: 2 }, 'machine', (p) =>
    problems.push(p),
  );
  expect(problems.map(({ message }) => message.split('`')[1])).toEqual([
    'machine.cores',
    'machine.memory',
    'machine.disk.size',
    'machine.core',
  ]);
  expect(machineProblems(props as MachineProps, ZONE)).toEqual([]);
});
