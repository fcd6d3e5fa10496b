// Synthesis of plain objects with every check on, beside plain cdk8s, which checks nothing.
const { deepStrictEqual } = require('node:assert');
const { readdirSync, readFileSync, rmSync } = require('node:fs');
const { join } = require('node:path');
const { parseDocuments } = require('../../build/lib/values/yaml/reader');
const { measure, node, report } = require('./measure');

/** The objects in an output, without the annotations that keelson adds, in one order. */
function objectsIn(outdir) {
  const files = readdirSync(outdir, { recursive: true }).filter((file) => file.endsWith('.yaml'));
  const entries = files.flatMap((file) =>
    parseDocuments(readFileSync(join(outdir, file), 'utf8')).map(({ value }) => {
      delete value.metadata.annotations;
      return [`${/c\d+/.exec(file)}/${value.kind}/${value.metadata.name}`, value];
    }),
  );
  return new Map(entries);
}

module.exports = function objects(folder) {
  /** A service is ten objects. */
  const job = (tool, clusters, services, ...kinds) => {
    const outdir = join(folder, `${tool}-${clusters}-${services}`);
    const before = () => rmSync(outdir, { recursive: true, force: true });
    return {
      ...node(join(__dirname, 'objects-app.js'), tool, String(clusters), String(services), outdir, ...kinds),
      before,
      outdir,
    };
  };
  const peers = { keelson: job('keelson', 100, 10), cdk8s: job('cdk8s', 100, 10) };
  const { keelson, cdk8s } = measure(peers, 7);
  const written = objectsIn(peers.keelson.outdir);
  deepStrictEqual(written, objectsIn(peers.cdk8s.outdir), 'keelson and cdk8s write different objects');
  console.log(`The same ${written.size} objects from keelson and cdk8s`);
  report('10,000 objects in 100 clusters, against cdk8s', keelson, cdk8s, 0.75);

  const kinds = ['ServiceAccount', 'ConfigMap', 'Deployment', 'Service'];
  const usual = measure({ keelson: job('keelson', 100, 25, ...kinds), cdk8s: job('cdk8s', 100, 25, ...kinds) }, 7);
  report('The same with four built-in kinds', usual.keelson, usual.cdk8s, 0.75);

  const { wide, one, deep } = measure({
    wide: job('keelson', 1000, 10),
    one: job('keelson', 1, 1000),
    deep: job('keelson', 1, 10_000),
  });
  for (const [field, name] of Object.entries({ seconds: 'Time', mebibytes: 'Peak memory' })) {
    report(`${name}, 1,000 clusters against 100`, wide, keelson, 11, field);
    report(`${name}, 100,000 objects in one namespace against 10,000`, deep, one, 11, field);
  }
};
