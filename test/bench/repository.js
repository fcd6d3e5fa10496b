const { once } = require('node:events');
const { readFile } = require('node:fs/promises');
const { createServer } = require('node:http');
const { basename, join } = require('node:path');

/** Serves a folder of chart archives on loopback while `use` runs. */
async function withRepository(folder, use) {
  const server = createServer(({ url }, response) =>
    readFile(join(folder, basename(url))).then(
      (content) => response.end(content),
      () => response.writeHead(404).end(),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await use(`http://127.0.0.1:${server.address().port}`).finally(() => server.close());
}

module.exports = { withRepository };
