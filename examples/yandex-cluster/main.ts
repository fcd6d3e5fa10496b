// The cluster as YAML for Argo CD on the management cluster. External Secrets supplies the two keys.
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { addShop } from './shop';

const app = new GitOpsApp();
const shop = addShop(new ArgoCdTarget(app, 'management', { secretStore: { name: 'vault' } }));
app.synth();

console.log(`The provider's service account needs ${shop.prerequisites.roles.join(' and ')}.`);
console.log("The network's default security group needs these rules:");
console.table(shop.prerequisites.securityGroupRules);
