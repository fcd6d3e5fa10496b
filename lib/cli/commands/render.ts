import { render, renderConverged, type Rendered } from '../../inspect/render';
import { mapValues } from '../../values/collections';
import type { JsonMap } from '../../values/json';
import { toYamlStream } from '../../values/yaml-writer';
import { loadTargets, onlyTarget, readState, type AppOptions } from '../app';
import { appFleet } from '../app-fleet';
import { CliError, EXIT, type ExitCode } from '../errors';
import { placeOf, readManifests } from '../manifests';
import { complain, print, printJson, tell } from '../output';

export interface RenderOptions extends AppOptions {
  readonly json?: boolean;
}

export function run(paths: readonly string[], options: RenderOptions): ExitCode {
  if (paths.length > 0 && (options.app ?? options.target) !== undefined) {
    throw new CliError('--app and --target are for running an app. Give either them or paths.');
  }
  const rendered = paths.length > 0 ? renderManifests(paths) : renderApp(options);
  const entries = Object.entries(rendered.addons);
  const applications: JsonMap[] = [];
  for (const [name, entry] of entries) {
    if ('error' in entry) {
      complain('error', entry.error.includes(`Addon "${name}"`) ? entry.error : `${entry.error} (Addon "${name}")`);
      continue;
    }
    applications.push(entry.application);
    if (!entry.dependenciesMet && !options.json) {
      tell(`Addon "${name}" waits for a dependency, so the operator would not create its Application yet.`);
    }
  }
  if (entries.length === 0) complain('warning', 'The input has no Addon.');
  if (options.json) printJson(rendered);
  else print(toYamlStream(applications));
  return applications.length < entries.length ? EXIT.findings : EXIT.fine;
}

function renderManifests(paths: readonly string[]): Rendered {
  const manifests = new Map(readManifests(paths).map((manifest) => [manifest.object, manifest]));
  return render([...manifests.keys()], {
    locate(object) {
      const manifest = manifests.get(object);
      return manifest && placeOf(manifest);
    },
  });
}

function renderApp(options: AppOptions): Rendered {
  const target = onlyTarget(loadTargets(options));
  const fleet = appFleet(target, readState(target));
  const addons = mapValues(renderConverged(fleet.objects, fleet).addons, (entry, name) => {
    const error = fleet.undecided.get(name);
    return error === undefined ? entry : { error };
  });
  return { addons };
}
