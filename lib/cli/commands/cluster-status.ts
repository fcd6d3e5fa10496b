import { setTimeout as sleep } from 'node:timers/promises';
import { clusterStatus, describeStatus, type Part } from '../../inspect/cluster/status';
import { connect, findCluster, noSuchCluster, readObjects, type ClusterOptions } from '../cluster-api';
import { CliError, EXIT, type ExitCode } from '../errors';
import { numberOption } from '../options';
import { printable, printJson, printLines, printTable, tell } from '../output';

export interface StatusOptions extends ClusterOptions {
  readonly wait?: boolean;
  readonly timeout: string;
  readonly json?: boolean;
}

const POLL_MILLISECONDS = 3000;
const FAILED_READINGS = 5;

export async function run(name: string, options: StatusOptions): Promise<ExitCode> {
  const seconds = numberOption('--timeout', options.timeout, 'seconds', 86_400);
  const deadline = Date.now() + seconds * 1000;
  let status = await read(name, options);
  if (!status) throw await noSuchCluster(connect(options), name, options.namespace);

  let [told, failures] = ['', 0];
  while (options.wait && status && ['waiting', 'deleting'].includes(status.state) && Date.now() < deadline) {
    const progress = progressOf(status);
    if (progress !== told) tell((told = progress));
    await sleep(Math.min(POLL_MILLISECONDS, deadline - Date.now()));
    try {
      [status, failures] = [await read(name, options), 0];
    } catch (error) {
      // A long wait outlasts a token or a restart of the API server.
      if (!(error instanceof CliError) || ++failures === FAILED_READINGS) throw error;
    }
  }
  show(status ?? { name, state: 'gone', detail: '' }, options);
  if (!status || status.state === 'ready') return EXIT.fine;
  if (options.wait && status.state !== 'failed')
    tell(`It is still ${status.state} after ${seconds} s. Raise --timeout to wait longer.`);
  return EXIT.findings;
}

async function read(name: string, options: ClusterOptions): Promise<Part | undefined> {
  const kubectl = connect(options);
  const cluster = await findCluster(kubectl, name, options.namespace);
  return cluster && clusterStatus(await readObjects(kubectl, cluster));
}

function progressOf({ state, detail, parts = [] }: Part): string {
  if (state === 'deleting') return `Deleting, ${detail}.`;
  const open = parts.filter((part) => part.state !== 'ready');
  const names = open.map((part) => (part.parts ? `${part.name} (${part.detail})` : part.name));
  return `Waiting for: ${names.join(', ') || 'machines'}.`;
}

function show(status: Part, { json }: StatusOptions): void {
  if (json) return printJson(status);
  const { rows, hints } = describeStatus(status);
  printTable(rows);
  if (hints.length > 0)
    printLines(['', 'Where to look, if it stays so:', ...hints.map((hint) => `  ${printable(hint)}`)]);
}
