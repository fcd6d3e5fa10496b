import { render, renderConverged, type Rendered } from '../../inspect/render';
import { mapValues } from '../../values/collections';
import type { JsonMap } from '../../values/json';
import { toYamlStream } from '../../values/yaml/writer';
import type { AppOptions } from '../app';
import { EXIT, type ExitCode } from '../errors';
import { loadInput, type Input } from '../input';
import { complain, print, printJson, tell } from '../output';

export interface RenderOptions extends AppOptions {
  readonly json?: boolean;
}

export function run(paths: readonly string[], options: RenderOptions): ExitCode {
  const rendered = renderInput(loadInput(paths, options));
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

/** Manifests describe a cluster as it is now. An app has no status yet, so it is shown after it has converged. */
function renderInput(input: Input): Rendered {
  if (!input.target) return render(input.objects, input);
  const addons = mapValues(renderConverged(input.objects, input).addons, (entry, name) => {
    const error = input.undecided.get(name);
    return error === undefined ? entry : { error };
  });
  return { addons };
}
