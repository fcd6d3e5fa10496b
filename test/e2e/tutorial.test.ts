import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ChartRepository, CHECKOUT, Rig, TraefikProxy } from './support';

const BLOCKS = Array.from(
  readFileSync(join(CHECKOUT, 'docs/tutorial.md'), 'utf8').matchAll(/^```(\w*) ?(.*)\n([^]*?)^```/gm),
  ([, language, file, text]) => ({ language: language!, file: file!, lines: text!.trimEnd().split('\n') }),
);

/** Added to the page's commands, so that none of them asks a question or contacts a public server. */
const EXTRA_FLAGS: Readonly<Record<string, string>> = {
  'npm install': '--prefer-offline --no-audit --no-fund',
  'npx cdktf deploy': '--auto-approve --skip-provider-lock',
};

/** Stands in for the real chart, with its names, its port and the value that the page sets. */
const PODINFO = {
  'values.yaml': { replicaCount: 1 },
  'templates/service.yaml': {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'podinfo' },
    spec: { selector: { app: 'podinfo' }, ports: [{ port: 9898 }] },
  },
  'templates/deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: { name: podinfo, labels: { helm.sh/chart: "podinfo-{{ .Chart.Version }}" } }
spec:
  replicas: {{ .Values.replicaCount }}
  selector: { matchLabels: { app: podinfo } }
  template:
    metadata: { labels: { app: podinfo } }
    spec: { containers: [{ name: podinfo, image: "ghcr.io/stefanprodan/podinfo:{{ .Chart.Version }}" }] }
`,
};

let rig: Rig;
let cwd: string;

beforeAll(async () => {
  rig = await Rig.start();
  const charts = await ChartRepository.start(rig);
  for (const version of ['6.7.1', '6.8.0']) await charts.publish('podinfo', version, PODINFO);
  rig.env.KEELSON_CACHE = await rig.tempDir();
  rig.env.CHART_MIRROR = charts.url;
  // A project must get by on what it installs.
  const path = (rig.env.PATH ?? '').split(delimiter);
  rig.env.PATH = path.filter((folder) => !folder.startsWith(join(CHECKOUT, 'node_modules'))).join(delimiter);

  // A clone after `npm ci`. It has no scripts, because npx would build it again.
  cwd = join(rig.sandbox.dir, 'keelson');
  cpSync(join(CHECKOUT, 'build'), join(cwd, 'build'), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ ...manifest, scripts: undefined }));
  symlinkSync(join(CHECKOUT, 'node_modules'), join(cwd, 'node_modules'));
});

afterAll(() => rig.stop());

async function runCommands(lines: readonly string[]): Promise<void> {
  for (const line of lines) {
    if (line.startsWith('cd ')) {
      cwd = join(cwd, line.slice('cd '.length));
      continue;
    }
    // Without the mirror, Terraform would fetch the charts from their public repositories.
    if (/deploy|lock/.test(line)) expect(readFileSync(join(cwd, 'main.ts'), 'utf8')).toContain('CHART_MIRROR');
    await rig.run('bash', ['-c', `${line} ${EXTRA_FLAGS[line] ?? ''}`], { cwd });
  }
}

async function expectTranscript([prompt, ...output]: readonly string[]): Promise<void> {
  const { stdout } = await rig.run('bash', ['-c', `${prompt!.slice('$ '.length)} 2>&1`], { cwd, allowFailure: true });
  expect(stdout.trimEnd()).toBe(output.join('\n'));
}

function applyDiff(file: string, lines: readonly string[]): void {
  const without = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? [] : `${line.slice(1)}\n`));
  const [before, after] = [without('+').join(''), without('-').join('')];
  const text = readFileSync(join(cwd, file), 'utf8');
  expect(text).toContain(before);
  writeFileSync(join(cwd, file), text.split(before).join(after));
}

test('a reader who follows the tutorial deploys the platform, and then the reviewed change and upgrade', async () => {
  for (const { language, file, lines } of BLOCKS) {
    if (language === 'sh') await runCommands(lines);
    else if (language === 'console') await expectTranscript(lines);
    else if (language === 'diff') applyDiff(file, lines);
    else throw new Error(`The tutorial has a block of "${language}", which this test cannot follow.`);
  }

  const installed = Object.keys(JSON.parse(readFileSync(join(cwd, 'package-lock.json'), 'utf8')).packages);
  expect(installed.filter((path) => /node_modules\/(constructs|cdk8s)$/.test(path))).toEqual([
    'node_modules/cdk8s',
    'node_modules/constructs',
  ]);
  expect((await rig.get('service', 'traefik', 'traefik')).metadata.annotations).toMatchObject({
    'metallb.io/loadBalancerIPs': '192.0.2.30',
  });
  expect((await rig.get('deployment', 'podinfo', 'demo')).spec).toMatchObject({
    replicas: 2,
    template: { spec: { containers: [{ image: 'ghcr.io/stefanprodan/podinfo:6.8.0' }] } },
  });
  const proxy = await TraefikProxy.start(rig);
  await proxy.connectBackend('demo', 'podinfo');
  await proxy.waitFor(200, 'http://podinfo.example.lan/');
});
