// A Talos cluster's network, secrets, certificates, load balancing, ingress and storage.
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { platform } from './platform';

const app = new GitOpsApp();
platform(new ArgoCdTarget(app, 'prod'));
app.synth();
