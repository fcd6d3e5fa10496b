// The commands and their options. A command's own code is loaded only when it runs.
import { Command, Option } from 'commander';
import { maskMessage } from '../values/quoting';
import type { CheckOptions } from './commands/check';
import type { KubeconfigOptions } from './commands/cluster-kubeconfig';
import type { StatusOptions } from './commands/cluster-status';
import type { DiffOptions } from './commands/diff';
import type { ExplainOptions } from './commands/explain';
import type { ImportOptions } from './commands/import';
import type { InitOptions } from './commands/init';
import type { LockOptions } from './commands/lock';
import type { OutdatedOptions } from './commands/outdated';
import type { ListOptions } from './commands/rbac-list';
import type { ResolveOptions } from './commands/rbac-resolve';
import type { RenderOptions } from './commands/render';
import type { RolloutOptions } from './commands/rollout';
import type { SnapshotOptions } from './commands/snapshot';
import type { SynthOptions } from './commands/synth';
import type { TemplateOptions } from './commands/template';
import type { ExitCode } from './errors';

const PATHS = 'files, folders, or - for standard input';
const NO_RENDER = 'do not check what the locked charts render, and so need no Helm';
const PATHS_OR_APP = `${PATHS}; without any, the app is run`;
const CONVENTIONS = `
Results go to stdout and messages to stderr. Colour is used only on a terminal, and not if NO_COLOR is set.
The exit code is 1 for findings, unresolved users or a difference under --check.
It is 2 for bad usage, unreadable input, an app that crashes or a cluster that cannot be read.

Without a path, a command runs the app that cdk8s.yaml, or else cdktf.json, names in the current folder.
A folder is searched at every depth for .yaml, .yml and .json files, except in .git, node_modules and a chart's
templates. Links are followed, and a List stands for its items. A file that you name must hold only Kubernetes
objects. Files are UTF-8, or UTF-16 with a byte order mark, of up to 64 MiB. YAML is read as kubectl reads it.`;
const PULLING = `
Charts are pulled with your own helm and git, and so with their logins. KEELSON_CACHE names the folder that keeps them.
KEELSON_TIMEOUT is the seconds to wait for a server, 60 by default.`;

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

function appOption(): Option {
  return new Option('--app <command>', 'run this app, and not the one that cdk8s.yaml or cdktf.json names');
}

function withApp(command: Command): Command {
  return command.addOption(appOption()).option('--target <name>', "one of the app's targets");
}

/** The input of a command that renders charts. */
function withRenderings(command: Command): Command {
  return withApp(command)
    .argument('[path...]', 'the output of any target, or - for standard input; without any, the app is run')
    .option('--addon <name>', "only this addon's objects")
    .option('--kubernetes-version <version>', 'the version to render paths for; a target has `kubernetesVersion`');
}

function withManagement(command: Command): Command {
  return command
    .argument('<name>', "the cluster's name")
    .option('-n, --namespace <name>', 'its namespace; all are searched by default')
    .option('--kubeconfig <file>', "kubectl's configuration file, for the management cluster")
    .option('--context <name>', 'the kubeconfig context to use');
}

export function createProgram(version: string, finish: (code: ExitCode) => void): Command {
  const program = new Command('keelson')
    .description(
      'Writes a keelson app to Git, and inspects it or addon operator manifests before they reach a cluster.',
    )
    .version(version)
    .exitOverride()
    .configureOutput({
      // The value of an option that does not exist, such as --secret-key=..., is not repeated.
      outputError: (message, write) => write(maskMessage(message.replace(/('-[^\s=']*)=.*'/s, "$1'"))),
    })
    .showHelpAfterError('Add --help for the options and an example.')
    .addHelpText('after', CONVENTIONS)
    .addHelpText('after', examples('keelson render manifests/', 'keelson snapshot --help'));

  program
    .command('synth')
    .description("Write the app's manifests into a GitOps checkout, and leave everything else in it alone")
    .addOption(appOption())
    .option('--into <dir>', 'the folder to write to, in place of the `output` of cdk8s.yaml')
    .option('--check', 'write nothing, and exit 1 if the folder is out of date')
    .option('--adopt', 'overwrite files that keelson did not write, where the app has one of that name')
    .option('--allow-cluster-removal', 'remove even the last files of a target or of a remote cluster')
    .option('--no-render', NO_RENDER)
    .option('--json', 'print JSON with upToDate, added, changed, removed and removedClusters')
    .addHelpText('after', examples('keelson synth --into ../fleet/clusters', 'keelson synth --check'))
    .action(async (options: SynthOptions) => {
      finish(await (await import('./commands/synth.js')).run(options));
    });

  program
    .command('lock')
    .description("Pull the app's charts, and record the exact version and digest of each")
    .addOption(appOption())
    .option('--check', 'write nothing, and exit 1 if the lock file or a file that belongs to it is out of date')
    .option('--update [chart]', 'move one chart, or all, to the newest version in its range or the head of its branch')
    .option('--json', 'print JSON with upToDate, charts, removed, skipped and files')
    .addHelpText('after', PULLING)
    .addHelpText('after', examples('keelson lock', 'keelson lock --update traefik', 'keelson lock --check'))
    .action(async (options: LockOptions) => {
      finish(await (await import('./commands/lock.js')).run(options));
    });

  program
    .command('outdated')
    .description('Print the locked version of each chart, the newest in its range and the newest of all')
    .addOption(appOption())
    .option('--json', 'print JSON with charts, each with locked, wanted, latest, outdated and usedBy, or error')
    .addHelpText('after', examples('keelson outdated', 'keelson outdated --json'))
    .action(async (options: OutdatedOptions) => {
      finish(await (await import('./commands/outdated.js')).run(options));
    });

  withApp(program.command('render'))
    .description('Print the Argo CD Applications that the operator would create')
    .argument('[path...]', PATHS_OR_APP)
    .option('--json', 'print JSON with addons, each with rules, dependenciesMet, values and application, or error')
    .addHelpText('after', examples('keelson render addons/ cluster-state.yaml', 'keelson render --target prod --json'))
    .action(async (paths: string[], options: RenderOptions) => {
      finish((await import('./commands/render.js')).run(paths, options));
    });

  withRenderings(program.command('template'))
    .description("Print every object that the cluster gets, the charts' included, in deployment order")
    .option('--json', 'print JSON with objects, each with target, cluster, addon, source and object, and failures')
    .addHelpText('after', examples('keelson template --target prod --addon traefik', 'keelson template dist/'))
    .action(async (paths: string[], options: TemplateOptions) => {
      finish(await (await import('./commands/template.js')).run(paths, options));
    });

  withRenderings(program.command('images'))
    .description('List every container image, and who uses it')
    .option('--json', 'print JSON with images, each with image and usedBy, and failures')
    .addHelpText('after', examples('keelson images --target prod', 'keelson images --json'))
    .action(async (paths: string[], options: TemplateOptions) => {
      finish(await (await import('./commands/images.js')).run(paths, options));
    });

  withApp(program.command('snapshot'))
    .description("Record, through kubectl, the cluster state that the app's conditions and sources read")
    .option('--kubeconfig <file>', "kubectl's configuration file")
    .option('--context <name>', 'the kubeconfig context to use')
    .option('--timeout <seconds>', 'how long one call of kubectl may take', '30')
    .option('--check', 'write nothing, and exit 1 if the state file is out of date')
    .option('--reset', 'start from an empty file, and so forget what is latched')
    .addHelpText('after', examples('keelson snapshot --target prod --context prod-admin', 'keelson snapshot --check'))
    .action(async (options: SnapshotOptions) => {
      finish(await (await import('./commands/snapshot.js')).run(options));
    });

  const cluster = program
    .command('cluster')
    .description('Follow a YandexCluster, or connect to it, through its management cluster')
    .addHelpText('after', examples('keelson cluster status shop --wait', 'keelson cluster kubeconfig shop'));

  withManagement(cluster.command('status'))
    .description('Print the balancer, the machines, the cloud controller and the CNI. Exit 1 unless all are ready')
    .option('--wait', 'wait until it is ready or has failed, or, if it is being deleted, until it is gone')
    .option('--timeout <seconds>', 'how long to wait', '1800')
    .option('--json', 'print JSON with name, state, detail, hint and parts')
    .addHelpText('after', examples('keelson cluster status shop --wait --context management'))
    .action(async (name: string, options: StatusOptions) => {
      finish(await (await import('./commands/cluster-status.js')).run(name, options));
    });

  withManagement(cluster.command('kubeconfig'))
    .description("Write the cluster's admin kubeconfig with mode 600, and show the way through the jump host")
    .option('--out <file>', 'where to write it; NAME.kubeconfig by default')
    .option('--force', 'overwrite a file with other content')
    .addHelpText('after', examples('keelson cluster kubeconfig shop --out ~/.kube/shop'))
    .action(async (name: string, options: KubeconfigOptions) => {
      finish(await (await import('./commands/cluster-kubeconfig.js')).run(name, options));
    });

  const rbac = program
    .command('rbac')
    .description('Write the TKE lock file, or print who may do what')
    .addHelpText('after', examples('keelson rbac resolve', 'keelson rbac list'));

  withApp(rbac.command('resolve'))
    .description("Write the CommonNames of the app's TKE users to the lock file. Tencent may issue certificates for it")
    .option('--cluster-id <id>', 'the TKE cluster, if neither the app nor the lock file names it')
    .option('--region <name>', "the cluster's region, if the app does not name it")
    .option('--refresh', 'ask about every user, and not only those that the file lacks')
    .addOption(new Option('--check', 'call nothing, and exit 1 if the lock file is out of date').conflicts('refresh'))
    .option('--profile <name>', 'the tccli profile to take credentials from, in place of the environment')
    .addOption(new Option('--international', "use Tencent's international endpoints").conflicts('endpoint'))
    .option('--endpoint <url>', 'one address for both TKE and CAM')
    .option('--timeout <seconds>', 'how long one call may take', '15')
    .option('--rate <calls>', 'the most calls to make in a second', '5')
    .addHelpText(
      'after',
      examples('keelson rbac resolve --cluster-id cls-abcd1234 --region ap-guangzhou', 'keelson rbac resolve --check'),
    )
    .action(async (options: ResolveOptions) => {
      finish(await (await import('./commands/rbac-resolve.js')).run(options));
    });

  withApp(rbac.command('list'))
    .description('Print who has which role where')
    .option('--json', 'print JSON with grants, each with target, grant, role, viaController, subjects and namespaces')
    .addHelpText('after', examples('keelson rbac list', 'keelson rbac list --target prod --json'))
    .action(async (options: ListOptions) => {
      finish((await import('./commands/rbac-list.js')).run(options));
    });

  withApp(program.command('diff'))
    .description('Show what changes between two outputs, or between a cluster and the app, and what is destructive')
    .argument('[old]', 'a folder or file of manifests, a cdktf.out, a cdk.tf.json, or - for standard input')
    .argument('[new]', 'the same, from any target')
    .addOption(
      new Option('--live', "compare the app and its charts' objects with a cluster, by a dry run").conflicts([
        'rendered',
        'kubernetesVersion',
      ]),
    )
    .option('--cluster <name>', "with --live, the target's remote destination that the context leads to")
    .option('--kubeconfig <path>', 'with --live, passed to kubectl')
    .option('--context <name>', 'with --live, passed to kubectl')
    .option('--timeout <seconds>', 'with --live, how long to wait for each call of kubectl; 120 by default')
    .option('--rendered', 'also compare the objects that the charts render, through helm, and group equal changes')
    .option('--kubernetes-version <version>', 'render the charts for this version, such as 1.31')
    .addOption(new Option('--markdown', 'print Markdown for a pull request').conflicts('json'))
    .option(
      '--json',
      'print JSON with different, clusters, destructive and warnings, and with --rendered, cautions and notRendered',
    )
    .option('--check', 'exit 1 if there is any difference')
    .option('--fail-on-destructive', 'exit 1 if a change is destructive')
    .addHelpText(
      'after',
      examples(
        'keelson diff ../fleet/clusters dist',
        'keelson diff old.out cdktf.out --rendered --markdown',
        'keelson diff --live --target prod --context prod-admin',
      ),
    )
    .action(async (before: string | undefined, after: string | undefined, options: DiffOptions) => {
      finish(await (await import('./commands/diff.js')).run(before, after, options));
    });

  program
    .command('init')
    .description('Write a new project that installs, synthesizes and passes its own test')
    .argument('[dir]', 'the folder, created if need be; nothing in it is overwritten', '.')
    .addOption(new Option('--gitops', 'write YAML for Argo CD (the default)').conflicts(['terraform', 'flux']))
    .addOption(new Option('--flux', 'write YAML for Flux').conflicts('terraform'))
    .option('--terraform', 'write Terraform JSON, with its state in Consul')
    .option('--with <parts>', 'add all, or some of: cilium,cert-manager,external-secrets,gateway,bgp,longhorn,backups')
    .addHelpText('after', examples('keelson init platform', 'keelson init platform --terraform --with cilium,bgp'))
    .action(async (folder: string, options: InitOptions) => {
      finish((await import('./commands/init.js')).run(folder, options));
    });

  const another = (path: string, earlier: string[] = []): string[] => [...earlier, path];
  withApp(program.command('check'))
    .description('Report what a cluster would reject or silently ignore')
    .argument('[path...]', PATHS_OR_APP)
    .option('--strict', 'make every warning an error')
    .option('--kubernetes-version <version>', 'validate manifests for this version, such as 1.31')
    .option('--crds <path>', 'also validate custom resources against the CRDs here; can be repeated', another)
    .option('--charts <path>', 'validate final values against the Helm charts here; can be repeated', another)
    .option('--no-render', NO_RENDER)
    .option('--json', 'print JSON with findings, and the counts errors and warnings')
    .addHelpText('after', examples('keelson check addons/ --strict', 'keelson check --crds crds/ --charts charts/'))
    .action(async (paths: string[], options: CheckOptions) => {
      finish(await (await import('./commands/check.js')).run(paths, options));
    });

  withApp(program.command('explain'))
    .description("Print an addon's final values, each with the layer that set it and what it overrode")
    .usage('[options] <addon> [key]')
    // Optional only to the parser, since -f takes every word that follows it.
    .argument('[addon]', "the addon's name")
    .argument('[key]', 'only this part of the values, such as image.tag, args[0] or labels["a.b"]')
    .option('-f, --file <path...>', PATHS_OR_APP)
    .addOption(new Option('--converged', 'as it will be once all that can install has').conflicts('now'))
    .option('--now', 'as it is with the status that the input has; the default if it has one')
    .option('--json', 'print JSON with addon, view, values, layers and off, and waitsFor or undecided if any')
    .addHelpText(
      'after',
      examples('keelson explain traefik service --target prod', 'keelson explain cilium -f addons/'),
    )
    .action(async (addon: string | undefined, key: string | undefined, options: ExplainOptions) => {
      finish((await import('./commands/explain.js')).run(addon, key, options));
    });

  withApp(program.command('rollout'))
    .description(
      'Play a first install forward: what is applied when and why, which layers switch on, and what never will',
    )
    .argument('[path...]', PATHS_OR_APP)
    .option(
      '--json',
      'print JSON with order, deadlocks, alreadyInstalled, steps, stuck, cycles, errors, flipping and off',
    )
    .option('--no-render', NO_RENDER)
    .addOption(new Option('--mermaid', 'print a Mermaid diagram').conflicts('json'))
    .addHelpText('after', examples('keelson rollout addons/', 'keelson rollout --target prod --mermaid'))
    .action(async (paths: string[], options: RolloutOptions) => {
      finish(await (await import('./commands/rollout.js')).run(paths, options));
    });

  program
    .command('import')
    .description('Turn existing manifests, or a GitOps checkout, into a TypeScript app')
    .argument('<path...>', PATHS)
    .option('--out <file>', 'write the app to this file, and parts of it beside that')
    .option('--force', 'overwrite files that exist')
    .option('--json', 'print the code and the notes as JSON')
    .addHelpText('after', examples('keelson import ../fleet --out main.ts'))
    .action(async (paths: string[], options: ImportOptions) => {
      finish(await (await import('./commands/import.js')).run(paths, options));
    });

  return program;
}
