import { join } from 'node:path';
import { Child } from './support/child';
import { installTools } from './support/tools';

test('the Argo CD that judges the output is the one that the manual names', async () => {
  const argocd = join(await installTools('argo-cd'), 'bin/argocd');
  const { stdout } = await new Child(argocd, ['version', '--client', '--short'], { env: process.env }).result();
  expect(stdout).toContain('v3.4.3');
});
