// cdk8s's own writer changes some strings, and can merge two clusters into one file. So under any App, targets write
// their folders themselves, and the App writes the team's other charts as it always did.
import { App, Yaml, type Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { targetOf, type Target } from '../../core/constructs/target';
import { withFolderLock } from '../../core/synthesis/files/folder-lock';
import { replaceFile } from '../../core/synthesis/files/replace-file';
import { isAttached } from '../../core/synthesis/order';
import { inSession, outputsOf, synthesize } from '../../core/synthesis/session';
import type { Report } from '../../core/validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';
import { toYamlStream } from '../../values/yaml/writer';
import { withCliProtocol } from './cli-protocol';
import { chartsFolder, isForHub, stagesFolder, type GitOpsOutput } from './files';
import { writeFolders } from './folders';

const FOLDERS = Symbol.for('keelson.folders');
const FOLDER_NAME = /^(?!.*\.remote$)\w[\w.-]{0,99}$/i;

type AppWithFolders = App & { [FOLDERS]?: Map<string, Target> };

export function registerOutputFolder(target: Target, report: Report): void {
  const { root, id } = target.node;
  if (!isCdk8sApp(root)) {
    return report({
      message: 'a GitOps target is not in a cdk8s App, so nothing would write it.',
      fix: 'Create it under a GitOpsApp. Inside a TerraformStack, use a TerraformTarget.',
    });
  }
  if (!FOLDER_NAME.test(id)) {
    report({
      message: `the id ${JSON.stringify(id)} cannot name the target's folder.`,
      fix: 'Use at most 100 letters, digits, "-", "_" and ".", starting with a letter or digit and not ending in ".remote".',
    });
  }

  if (!root[FOLDERS] && !canBeFolder(root.outdir)) {
    report({
      message: `the output folder ${JSON.stringify(root.outdir)} is not a folder, and cannot be made one.`,
      fix: "Name a folder in the app's `outdir` or in CDK8S_OUTDIR.",
    });
  }

  const folders = (root[FOLDERS] ??= takeOverSynthesis(root));
  // Some file systems ignore case.
  const own = id.toLowerCase();
  const rivals = [own, chartsFolder(own), stagesFolder(own), own.replace(/\.(charts|stages)$/, '')];
  const other = rivals.map((folder) => folders.get(folder)).find(Boolean);
  if (other && isAttached(other)) {
    report({ message: `${other.node.path} writes to the folder "${id}" too.`, fix: 'Give each target its own id.' });
  }
  folders.set(own, target);
}

function isCdk8sApp(root: IConstruct): root is AppWithFolders {
  return 'synthYaml' in root && 'outdir' in root;
}

function canBeFolder(path: unknown): boolean {
  if (typeof path !== 'string' || path === '') return false;
  if (existsSync(path)) return statSync(path).isDirectory();
  const parent = dirname(resolve(path));
  return parent !== path && canBeFolder(parent);
}

function takeOverSynthesis(app: App): Map<string, Target> {
  const [synth, synthYaml] = [app.synth.bind(app), app.synthYaml.bind(app)];
  app.synth = () =>
    synthesize(app, () =>
      withCliProtocol(app, () => {
        withoutTargets(app, () => savingWholeFiles(synth));
        const outputs = gitOpsOutputs(app);
        withFolderLock(app.outdir, () => writeFolders(app.outdir, outputs));
        return outputs;
      }),
    );
  app.synthYaml = () =>
    inSession(app, () => {
      const others = withoutTargets(app, synthYaml);
      const hub = [...gitOpsOutputs(app).values()].flatMap(({ files }) => files.filter(isForHub));
      return others + toYamlStream(hub.map(({ object }) => object));
    });
  return new Map();
}

/** A target's objects for the cluster where its installer runs, as plain data. */
export function hubObjectsOf(target: Target): KubeObject[] {
  const { root } = target.node;
  const { files } = inSession(root, () => outputsOf(root).get(target) as GitOpsOutput);
  return JSON.parse(JSON.stringify(files.filter(isForHub).map(({ object }) => object))) as KubeObject[];
}

export function warnIfEmpty(target: Target, units: readonly unknown[], report: Report): void {
  if (units.length > 0 || target.node.children.length > 0) return;
  report({
    check: 'empty-target',
    message: 'there is nothing in the target, so its folder is emptied.',
    fix: 'Pass the target as the scope of your constructs.',
  });
}

function gitOpsOutputs(app: App): Map<string, GitOpsOutput> {
  return new Map([...outputsOf(app)].map(([target, output]) => [target.node.id, output as GitOpsOutput]));
}

/** cdk8s empties a chart's file before it writes it, so a full disk would lose the earlier one. */
function savingWholeFiles(synth: () => void): void {
  const { save } = Yaml;
  Yaml.save = (path, documents: unknown[]) => replaceFile(path, Yaml.stringify(...documents));
  try {
    synth();
  } finally {
    Yaml.save = save;
  }
}

function withoutTargets<T>(app: App, run: () => T): T {
  const others = (): Chart[] =>
    (Reflect.get(App.prototype, 'charts', app) as Chart[]).filter((chart) => !targetOf(chart));
  Object.defineProperty(app, 'charts', { configurable: true, get: others });
  try {
    return run();
  } catch (error) {
    // cdk8s wraps our findings in its own error. Throw them as they are.
    if (String(error).includes('Synthesis failed with')) outputsOf(app);
    throw error;
  } finally {
    Reflect.deleteProperty(app, 'charts');
  }
}
