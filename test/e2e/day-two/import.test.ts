import { ApiObject } from 'cdk8s';
import { Addon } from 'keelson';
import { ClusterStack } from 'keelson/terraform';
import { ChartRepository, Rig, TerraformProject } from '../support';

let rig: Rig;
let charts: ChartRepository;

beforeAll(async () => {
  rig = await Rig.start({ controllers: false, tools: ['opentofu'] });
  charts = await ChartRepository.start(rig);
});
afterAll(() => rig.stop());

// An import plans nothing, so whatever is not in state yet is unknown to it.
test.each(['terraform', 'tofu'] as const)(
  '%s imports a release into a stack that was never applied',
  async (binary) => {
    await rig.run('helm', ['install', binary, 'echo', '--repo', charts.url]);
    const project = await TerraformProject.create(
      rig,
      (app) => {
        const { target } = new ClusterStack(app, binary, { kubeconfigPath: rig.kubeconfig });
        const chart = { chart: 'echo', repoUrl: charts.url, version: '1.0.0', namespace: 'default' };
        new Addon(target, binary, chart);
        new Addon(target, 'with-groups', { ...chart, apiGroups: ['example.com'] });
        new Addon(target, 'with-crds', { ...chart, upgradeCrds: true, namespace: 'new', namespaceLabels: { a: 'b' } });
        new ApiObject(target, 'widget', { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'widget' } });
      },
      { binary },
    );
    await project.run(['import', `helm_release.${binary}`, `default/${binary}`]);
    expect(await project.objectChanges()).toContain(`update helm_release.${binary}`);
    await project.run(['plan', '-refresh-only']);
    await project.run(['plan', '-destroy']);
  },
);
