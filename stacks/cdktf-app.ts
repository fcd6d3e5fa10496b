import { App } from 'cdktf';
import { TalosPlatformStack } from './talos-platform-stack';

const app = new App();
new TalosPlatformStack(app, 'platform');
app.synth();
