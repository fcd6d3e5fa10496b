import { App } from 'cdktf';
import { existingFromEnvironment } from './environment';
import { TalosPlatformStack } from './talos-platform-stack';

const app = new App();
new TalosPlatformStack(app, 'platform', { existing: existingFromEnvironment() });
app.synth();
