// The entry points that need the optional peers import this first. Node's own error would name only one file.
const PEERS = { cdktf: '0.21', '@cdktf/provider-helm': '12', '@cdktf/provider-kubernetes': '12' };

function isMissing(name: string): boolean {
  try {
    require.resolve(name);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND';
  }
}

const missing = Object.entries(PEERS).filter(([name]) => isMissing(name));
if (missing.length > 0) {
  const packages = missing.map(([name, version]) => `${name}@${version}`).join(' ');
  const message = `keelson/terraform and keelson/stacks need packages that are not installed.\n  Run: npm install ${packages}`;
  throw Object.assign(new Error(message), { code: 'MODULE_NOT_FOUND' });
}

export {};
