import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { folderWith, keelson, project } from '../support/cli';

const SECRET = 'hunter2hunter2';
const LOGIN = `https://ci:${SECRET}@example.com`;

function addon(repoURL: string): string {
  const spec = {
    chart: 'web',
    repoURL,
    version: '1.0.0',
    targetCluster: LOGIN,
    targetNamespace: 'web',
    backend: { namespace: 'argocd' },
  };
  return JSON.stringify({ apiVersion: 'addons.in-cloud.io/v1alpha1', kind: 'Addon', metadata: { name: 'web' }, spec });
}

test.each([
  ['an alias', `apiVersion: v1\nkind: Secret\nstringData:\n  password: *${SECRET}\n`],
  ['a valid URL', addon(LOGIN)],
  ['a URL that is refused', addon(`ssh://ci:${SECRET.repeat(9)}@example.com`)],
])('no command repeats the password in %s', (_, text) => {
  const cwd = folderWith({ 'in.yaml': text, 'empty.yaml': '' });
  for (const command of [
    'check --json',
    'render',
    'rollout --json',
    'explain web -f',
    'import --json',
    'diff empty.yaml',
  ]) {
    const { stdout, stderr } = keelson(cwd, [...command.split(' '), 'in.yaml']);
    expect(stdout + stderr).not.toMatch(/hunter2|^$/);
  }
});

test.each([
  [['rbac', 'resolve', `--secret=${SECRET}`], '--secret'],
  [['check', LOGIN], 'example.com'],
  [['check', `--app=DB_PASSWORD=${SECRET} false`], 'status 1'],
])('the command line %j is not repeated', (args, kept) => {
  const { status, stderr } = keelson(folderWith({}), args);
  expect([status, stderr.includes(kept), stderr.includes(SECRET)]).toEqual([2, true, false]);
});

describe('snapshot', () => {
  const answering = (object: object): string => `case "$2" in
    --raw=/api/v1) echo '{"resources":[{"name":"namespaces","kind":"Namespace"}]}' ;;
    *) cat <<'END'\n${JSON.stringify(object)}\nEND\n;; esac`;

  function snapshot(kubectl: string, path: string, skipChecks: string[] = []) {
    const cwd = folderWith({
      ...project(`new Addon(new ArgoCdTarget(app, 'prod', { stateFile: 's.json', skipChecks: ${JSON.stringify(skipChecks)} }), 'web',
        { ...chart, values: { a: ValueRef.field({ apiVersion: 'v1', kind: 'Namespace', name: 'shop' }, '${path}') } });`),
      'bin/kubectl': `#!/bin/sh\n${kubectl}\n`,
    });
    const env = { ...process.env, PATH: [join(cwd, 'bin'), process.env.PATH].join(delimiter) };
    const { status, stderr } = keelson(cwd, ['snapshot'], { env });
    const file = join(cwd, 's.json');
    return { status, stderr, state: existsSync(file) ? readFileSync(file, 'utf8') : undefined };
  }

  test('records a URL with credentials only if the target allows it', () => {
    const kubectl = answering({ spec: { proxy: LOGIN } });
    const { stderr, ...outcome } = snapshot(kubectl, '.spec.proxy');
    expect(outcome).toEqual({ status: 1, state: undefined });
    expect(stderr).toContain('.spec.proxy of Namespace "shop"');
    expect(stderr).not.toContain(SECRET);
    expect(snapshot(kubectl, '.spec.proxy', ['literal-secret']).state).toContain(LOGIN);
  });

  test("leaves out another tool's copy of the object", () => {
    const object = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } };
    const annotations = { owner: 'payments', 'kapp.k14s.io/original': JSON.stringify({ ...object, token: SECRET }) };
    const { state } = snapshot(
      answering({ ...object, metadata: { name: 'shop', annotations } }),
      '.metadata.annotations',
    );
    expect(state).toContain('payments');
    expect(state).not.toContain(SECRET);
  });

  test.each([
    [`error: error loading config file "k": yaml: unknown anchor ${SECRET} referenced`, 'kubeconfig does not load'],
    [`Unable to connect to the server: ${LOGIN} refused`, 'Unable to connect'],
  ])('does not relay the secret in: %s', (message, kept) => {
    const { stderr } = snapshot(`echo '${message}' >&2; exit 1`, '.spec');
    expect([stderr.includes(kept), stderr.includes(SECRET)]).toEqual([true, false]);
  });
});
