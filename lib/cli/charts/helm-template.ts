// Runs `helm template` for one release, and tries again where it failed only for what the model cannot know.
import { devNull } from 'node:os';
import { causeIn } from '../../charts/helm-output';
import type { Installation, Rendering } from '../../charts/rendering';
import { apiVersionsIn, type TemplateInputs } from '../../charts/template-inputs';
import { isBuiltInGroup } from '../../kubernetes/schemas/built-in/served-kinds';
import { groupOf } from '../../kubernetes/kinds';
import { mapValues } from '../../values/collections';
import { isMap, same, type Json, type JsonMap } from '../../values/json';
import { isUnknown } from '../../values/unknown';
import { toYaml } from '../../values/yaml/writer';
import { helm } from './helm';

/** All that decides Helm's output, but for the chart. `apiVersions` includes the built-in ones. */
export type Request = Omit<Installation, 'chart' | 'mirror' | 'installer'>;

export interface Outcome extends Pick<Rendering, 'failure' | 'unknowable' | 'assumes' | 'unmatched'> {
  readonly output: string;
}

const ENVIRONMENT = {
  KUBECONFIG: devNull,
  HELM_DEBUG: 'false',
  // Helm ends within a second, so collecting its garbage before memory runs short is wasted time.
  GOGC: 'off',
  GOMEMLIMIT: '400MiB',
};

/** @param timeZone The installers' containers run in UTC. */
export async function helmTemplate(
  archive: string,
  inputs: TemplateInputs,
  request: Request,
  timeZone = 'UTC',
): Promise<Outcome> {
  const attempt = async (change: Partial<Request>): Promise<Outcome> => {
    const run = (more: readonly string[]): Promise<Outcome> => {
      const apiVersions = [...request.apiVersions, ...more];
      return runOnce(archive, { ...request, ...change, apiVersions }, timeZone);
    };
    const outcome = await run([]);
    if (outcome.failure === undefined) return outcome;
    const asked = [...inputs.apiVersions, ...(inputs.anyApiVersion ? apiVersionsIn(outcome.failure) : [])];
    return (await assuming(missingGroups(asked, request.apiVersions), run)) ?? outcome;
  };

  const first = await attempt({});
  const known = withoutUnknowns(request.values) as JsonMap;
  if (first.failure === undefined || same(known, request.values)) return first;
  // A stand-in is text, where the schema may want a number or a pattern.
  const unchecked = await attempt({ flags: [...(request.flags ?? []), '--skip-schema-validation'] });
  if (unchecked.failure === undefined) return unchecked;
  const { failure } = await attempt({ values: known });
  if (failure === first.failure || failure === unchecked.failure) return { output: '', failure };
  return { output: '', unknowable: 'its templates compute with a value that is not known yet' };
}

async function runOnce(archive: string, request: Request, timeZone: string): Promise<Outcome> {
  const { releaseName, namespace, values, kubernetesVersion, apiVersions, flags = [], skipCrds } = request;
  const args = [
    ...['template', `--namespace=${namespace}`, '--values=-', ...flags],
    ...(skipCrds ? [] : ['--include-crds']),
    ...(kubernetesVersion ? [`--kube-version=${kubernetesVersion}`] : []),
    ...apiVersions.map((version) => `--api-versions=${version}`),
    ...['--', releaseName, archive],
  ];
  const { ok, stdout, stderr } = await helm(args, { input: toYaml(values), env: { ...ENVIRONMENT, TZ: timeZone } });
  return ok ? { output: stdout } : { output: '', failure: causeIn(stderr, values) };
}

/** The custom API versions that the cluster is not known to serve, in one list for each group. */
function missingGroups(asked: readonly string[], served: readonly string[]): string[][] {
  const both = asked.flatMap((version) => [version.split('/', 2).join('/'), version]);
  const missing = [...new Set(both)].filter((version) => !served.includes(version)).sort();
  const groups = new Set(missing.map((apiVersion) => groupOf({ apiVersion })));
  return [...groups]
    .filter((group) => !isBuiltInGroup(group))
    .map((group) => missing.filter((version) => version.startsWith(`${group}/`)));
}

/** Renders with as few of the groups as will do, since each may switch on objects of its own. */
async function assuming(
  groups: readonly string[][],
  run: (more: readonly string[]) => Promise<Outcome>,
): Promise<Outcome | undefined> {
  if (groups.length === 0) return undefined;
  let [needed, best] = [groups, await run(groups.flat())];
  if (best.failure !== undefined) return undefined;
  for (const group of groups) {
    const fewer = needed.filter((each) => each !== group);
    const outcome = fewer.length > 0 ? await run(fewer.flat()) : undefined;
    if (outcome && outcome.failure === undefined) [needed, best] = [fewer, outcome];
  }
  return { ...best, assumes: needed.flat() };
}

function withoutUnknowns(value: Json): Json {
  if (Array.isArray(value)) return value.filter((item) => !isUnknown(item)).map(withoutUnknowns);
  if (!isMap(value)) return value;
  return mapValues(Object.fromEntries(Object.entries(value).filter(([, item]) => !isUnknown(item))), withoutUnknowns);
}
