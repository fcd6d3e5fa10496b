import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Construct } from 'constructs';
import { Addon, ClusterAccess, ManagedSecret, MetalLb, Principal, SecretRef, Traefik } from '../../lib';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { CHART, readTree, tempDir } from '../support';

type Part = (scope: Construct) => unknown;

function parts({ replicas = 2, pool = '192.0.2.0/28', group = 'sre' } = {}): Part[] {
  return [
    (scope) => {
      const metallb = new MetalLb(scope, 'metallb', { addresses: [pool] });
      new Traefik(scope, 'traefik', { address: metallb.reserve('192.0.2.10') });
    },
    (scope) => new Addon(scope, 'web', { ...CHART, values: { image: 'web', replicas, note: 'long '.repeat(40) } }),
    (scope) => new ClusterAccess(scope, 'access').grant('ops', { role: 'view', to: [Principal.group(group)] }),
    (scope) => new ManagedSecret(scope, 'login', { namespace: 'shop', data: { key: SecretRef.named('key') } }),
  ];
}

describe.each([
  ['ArgoCdTarget', 'in-cluster', ArgoCdTarget],
  ['ArgoCdTarget', 'edge', ArgoCdTarget],
  ['AddonOperatorTarget', 'in-cluster', AddonOperatorTarget],
  ['AddonOperatorTarget', 'edge', AddonOperatorTarget],
])('%s for %s', (_, destination, Kind) => {
  function written(model: readonly Part[]): Record<string, string> {
    const app = new GitOpsApp({ outdir: tempDir() });
    const repository = { url: 'https://git.example.com/fleet.git', path: '.' };
    const target = new Kind(app, 'prod', { destination, repository, secretStore: { name: 'vault' } });
    for (const part of model) part(target);
    app.synth();
    return readTree(app.outdir);
  }

  test('reordering constructs, or moving them in the tree, changes no byte', () => {
    const moved = parts().map((part, index) => (scope: Construct) => part(new Construct(scope, `group-${index}`)));
    expect(written(parts().reverse())).toEqual(written(parts()));
    expect(written(moved)).toEqual(written(parts()));
  });

  test('a new addon adds files, and leaves the others as they were', () => {
    const [before, after] = [written(parts()), written([(scope) => new Addon(scope, 'aaa', CHART), ...parts()])];
    expect(after).toMatchObject(before);
    expect(Object.keys(after).filter((path) => !(path in before))).toEqual([expect.stringContaining('aaa')]);
  });

  test.each([
    [{ replicas: 3 }, 'replicas: 3'],
    [{ pool: '192.0.2.0/27' }, '192.0.2.0/27'],
    [{ group: 'oncall' }, 'oncall'],
  ])('changing %j changes one line', (change, line) => {
    const lines = (model: Part[]) =>
      Object.entries(written(model)).flatMap(([path, text]) => text.split('\n').map((each) => `${path}: ${each}`));
    const [before, after] = [lines(parts()), lines(parts(change))];
    expect(after).toHaveLength(before.length);
    expect(after.filter((each, index) => each !== before[index])).toEqual([expect.stringContaining(line)]);
  });
});

test.each(['fleet', 'addons'])('the example %s gives the same bytes in another process, zone and locale', (name) => {
  const [first, second] = [
    { TZ: 'UTC', LC_ALL: 'C' },
    { TZ: 'Asia/Tokyo', LC_ALL: 'tr_TR.UTF-8' },
  ].map((place) => {
    const [outdir, terraform] = [join(tempDir(), 'dist'), tempDir()];
    const env = { ...process.env, ...place, CDK8S_OUTDIR: outdir, CDKTF_OUTDIR: terraform };
    spawnSync(process.execPath, [`build/examples/${name}/main.js`], { cwd: join(__dirname, '../..'), env });
    return readTree(outdir);
  });
  expect(Object.keys(first!).length).toBeGreaterThan(3);
  expect(second).toEqual(first);
});
