import { ArgoCdTarget, GitOpsApp } from '../lib/gitops';
import { existingFromEnvironment } from './environment';
import { addPlatform, DEFAULT_LONGHORN_HOST } from './platform';

/** Reads the same environment as Terraform does, so that one set of settings gives both outputs. */
function variable(name: string): string | undefined {
  return process.env[`TF_VAR_${name}`] || undefined;
}

const traefikAddress = variable('traefik_lb_ip') ?? '192.0.2.10';
if (!variable('traefik_lb_ip')) {
  console.warn(`warning: ${traefikAddress} stands in for Traefik's address.\n  Set TF_VAR_traefik_lb_ip to your own.`);
}

const app = new GitOpsApp();
addPlatform(
  new ArgoCdTarget(app, 'platform', { chartMirror: variable('chart_mirror') }),
  {
    traefikAddress,
    addressBits: traefikAddress.includes(':') ? '128' : '32',
    traefikVersion: variable('traefik_chart_version'),
    longhornHost: variable('longhorn_host') ?? DEFAULT_LONGHORN_HOST,
  },
  { existing: existingFromEnvironment() },
);
app.synth();
