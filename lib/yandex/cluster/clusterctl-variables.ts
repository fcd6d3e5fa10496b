import { required, type Report, type Shape } from '../../extend';
import { nearest } from '../../values/suggest';
import { MACHINE, overlayMachine, type MachineProps } from './machine';

/** An environment has many unrelated variables, so only these names are checked for typos. */
const MEANT_FOR_TEMPLATE =
  /^(YANDEX_(NODE|WORKER|CONTROL_PLANE)_\w+|(PODS?|SERVICES?)_CIDRS?|(CONTROL_PLANE|WORKERS?)_MACHINES?_COUNT)$/;

/** Checks each value under the name of its variable. As in the template, an empty variable is an unset one. */
export class Variables {
  private readonly env: Readonly<Record<string, unknown>>;
  private readonly asked = new Set<string>();
  private readonly missing: string[] = [];

  constructor(
    env: Readonly<Record<string, unknown>> | undefined,
    private readonly report: Report,
  ) {
    this.env = env ?? {};
  }

  optional<T>(name: string, shape: Shape): T | undefined {
    const value = this.raw(name);
    return value === undefined ? undefined : (shape.read(value, name, this.report) as T | undefined);
  }

  /** `override` is the value of the option for the same setting, which wins over the variable. */
  required(name: string, shape: Shape, override?: string): string {
    if (this.raw(name) === undefined && override === undefined) this.missing.push(name);
    return override ?? this.optional<string>(name, required(shape)) ?? '';
  }

  count(name: string, shape: Shape): number | undefined {
    return this.optional(name, { ...shape, read: (value, at, report) => shape.read(toNumber(value), at, report) });
  }

  machine(prefix: string, platformVariable: string): MachineProps {
    return [
      this.machineField(platformVariable, (platform) => ({ platform })),
      this.machineField(`${prefix}_MACHINE_CORES`, (cores) => ({ cores: toNumber(cores) })),
      this.machineField(`${prefix}_MACHINE_MEMORY_SIZE`, (memory) => ({ memory })),
      this.machineField(`${prefix}_MACHINE_BOOT_DISK_SIZE`, (size) => ({ disk: { size } })),
      // The template uses this one variable for the disks of both the control plane and the workers.
      this.machineField('YANDEX_NODE_MACHINE_BOOT_DISK_TYPE', (type) => ({ disk: { type } })),
    ].reduce((all, part) => overlayMachine(all, part));
  }

  /** Reports the variables that are missing or misspelt, once all have been read. */
  finish(): void {
    if (this.missing.length > 0) {
      this.report({
        required: true,
        message: `variables are not set: ${this.missing.join(', ')}.`,
        fix: "Set them in the third argument, an object such as process.env. The provider's template has no default for these.",
      });
    }
    for (const [name, value] of Object.entries(this.env)) {
      if (value === undefined || value === '' || this.asked.has(name) || !MEANT_FOR_TEMPLATE.test(name)) continue;
      const word = name.replace('YANDEX_WORKER_', 'YANDEX_NODE_');
      const meant = [...this.asked].find((known) => known.startsWith(word)) ?? nearest(word, this.asked);
      if (meant === undefined || this.raw(meant) !== undefined) continue;
      this.report({
        // The variable may be there for another provider's template.
        check: 'similar-names',
        message: `the provider's template has no variable ${name}, so it would be ignored.`,
        fix: `Did you mean ${meant}? If not, unset it.`,
      });
    }
  }

  private machineField(name: string, toProps: (value: unknown) => object): MachineProps {
    const value = this.raw(name);
    if (value === undefined) return {};
    const report: Report = (problem) => this.report({ ...problem, message: `${name}: ${problem.message}` });
    return MACHINE.read(toProps(value), '', report) as MachineProps;
  }

  private raw(name: string): unknown {
    this.asked.add(name);
    return this.env[name] === '' ? undefined : this.env[name];
  }
}

function toNumber(value: unknown): unknown {
  return typeof value === 'string' && /^(0|[1-9]\d*)$/.test(value) ? Number(value) : value;
}
