import { App as TerraformApp } from 'cdktf';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { ClusterStack } from '../../lib/terraform';
import { tempDir } from '../support';
import { mistakes as addons } from './addons';
import { mistakes as core } from './core';
import type { Mistake, TargetKind } from './mistake';
import { mistakes as platform } from './platform';
import { mistakes as rbac } from './rbac';
import { mistakes as yandex } from './yandex';

const KINDS: readonly TargetKind[] = ['argocd', 'operator', 'terraform'];

function synthesize(kind: TargetKind, make: Mistake['make']): void {
  const outdir = tempDir();
  if (kind === 'terraform') {
    const app = new TerraformApp({ outdir });
    make(new ClusterStack(app, 'prod', { kubeconfigPath: '/kubeconfig' }).target, app);
    return app.synth();
  }
  const app = new GitOpsApp({ outdir });
  make(new (kind === 'argocd' ? ArgoCdTarget : AddonOperatorTarget)(app, 'prod'), app);
  app.synth();
}

function failure(run: () => void): string {
  try {
    run();
    return '';
  } catch (error) {
    return String(error);
  }
}

const CRASH = /TypeError|RangeError|Cannot read properties|is not a function|is not iterable|\[object Object\]/;

describe.each(Object.entries({ core, platform, addons, yandex, rbac }))('%s', (_, table) => {
  for (const { name, make, says, under = KINDS } of table) {
    test.each(under)(`${name} fails synthesis under %s`, (kind) => {
      const message = failure(() => synthesize(kind, make));
      expect(message).toMatch(says);
      expect(message).not.toMatch(CRASH);
    });
  }
});
