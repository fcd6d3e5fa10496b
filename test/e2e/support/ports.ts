import { randomInt } from 'node:crypto';
import { createServer, type Server } from 'node:net';

// Below the ephemeral range, so that no outgoing connection takes the port of a service that is down for a while.
const FIRST_PORT = 22_000;
const BLOCKS = 150;
const BLOCK_SIZE = 64;

/** Loopback ports for one rig. Listening on the first claims the block, and the claim ends with the process. */
export class PortBlock {
  static async claim(): Promise<PortBlock> {
    const start = randomInt(BLOCKS);
    for (let i = 0; i < BLOCKS; i++) {
      const first = FIRST_PORT + ((start + i) % BLOCKS) * BLOCK_SIZE;
      const guard = await tryListen(first);
      if (guard) return new PortBlock(first, guard.unref());
    }
    throw new Error('No block of loopback ports is free.');
  }

  private used = 1;

  private constructor(
    private readonly first: number,
    private readonly guard: Server,
  ) {}

  async next(): Promise<number> {
    while (this.used < BLOCK_SIZE) {
      const port = this.first + this.used++;
      const probe = await tryListen(port);
      if (probe) {
        await close(probe);
        return port;
      }
    }
    throw new Error('This rig has used all of its ports. Start another.');
  }

  release(): Promise<void> {
    return close(this.guard);
  }
}

function tryListen(port: number): Promise<Server | undefined> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', () => {
      resolve(undefined);
    });
    server.listen(port, '127.0.0.1', () => {
      resolve(server);
    });
  });
}

async function close(server: Server): Promise<void> {
  await new Promise((resolve) => server.close(resolve));
}
