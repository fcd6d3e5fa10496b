// The helper blocks of a target's resources, such as data sources, locals and guards, as plain Terraform JSON.
import { shortHash } from '../../kubernetes/names';
import { remember } from '../../values/collections';

/** This cannot collide with a resource's name, which never has two underscores in a row. */
const PREFIX = 'keelson__';

export interface Block {
  /** The block's position in the stack's JSON. If several targets add the same path, the block is written once. */
  readonly path: readonly string[];
  readonly body: unknown;
}

/** The sections that are lists. In these, the second part of a path only keeps the blocks distinct. */
const LISTS = ['import', 'moved', 'removed'];

/** A block's name. It is stored in state, so for one `purpose` and `identity` it must never change. */
export function blockName(purpose: string, identity?: string): string {
  return `${PREFIX}${purpose}${identity === undefined ? '' : `_${shortHash(identity, 12)}`}`;
}

export class Blocks {
  private readonly all = new Map<string, Block>();

  add(path: readonly string[], body: unknown): void {
    remember(this.all, path.join('\n'), () => ({ path, body }));
  }

  /** `resource`, `data` and `local` return the address of the block that they add. */
  resource(type: string, name: string, body: object): string {
    this.add(['resource', type, name], body);
    return `${type}.${name}`;
  }

  data(type: string, name: string, body: object): string {
    this.add(['data', type, name], body);
    return `data.${type}.${name}`;
  }

  local(name: string, value: unknown): string {
    this.add(['locals', name], value);
    return `local.${name}`;
  }

  moved(from: string, to: string): void {
    this.add(['moved', from], { from, to });
  }

  /** Makes Terraform forget a resource that has left the configuration, instead of deleting it. */
  forget(from: string): void {
    this.add(['removed', from], { from, lifecycle: { destroy: false } });
  }

  /** The blocks as Terraform JSON. It skips the blocks in `written`, and adds the others to that set. */
  toJson(written: Set<string>): object {
    const json: Record<string, unknown> = {};
    for (const [key, { path, body }] of this.all) {
      if (written.has(key)) continue;
      written.add(key);
      const [section = ''] = path;
      if (LISTS.includes(section)) {
        ((json[section] ??= []) as unknown[]).push(body);
      } else {
        const parent = path.slice(0, -1).reduce((map, name) => (map[name] ??= {}) as typeof json, json);
        parent[path.at(-1) as string] = body;
      }
    }
    return json;
  }
}
