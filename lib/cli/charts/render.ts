// Renders releases with the user's `helm`, in parallel, and each at most once.
import { availableParallelism } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { isTest, mayBeTest, splitDocuments } from '../../charts/helm-output';
import { unfollowedSetting } from '../../charts/settings';
import type { Installation, RenderedDocument, RenderedObject, Rendering } from '../../charts/rendering';
import { bothInputs, templateInputs, type TemplateInputs } from '../../charts/template-inputs';
import { unstableFields } from '../../charts/unstable-fields';
import { servedByDefault } from '../../kubernetes/schemas/built-in/served-kinds';
import { minorOf } from '../../kubernetes/versions';
import { catching } from '../../values/catch-error';
import { remember } from '../../values/collections';
import { textsIn } from '../../values/json';
import { lazy } from '../../values/lazy';
import { isUnknown, UNKNOWN_NAME } from '../../values/unknown';
import { archiveInputs } from './archive-inputs';
import { sortedJson } from './digest';
import { Documents, UnusableDocument, type StoredDocument } from './documents';
import { helmVersion } from './helm';
import { helmTemplate, type Outcome, type Request } from './helm-template';
import { withChanges, withPatches } from './kustomize';
import { limitTo } from './limit';
import { RenderCache } from './render-cache';
import type { ChartStore, StoredChart } from './store';

export interface RenderOptions {
  /** Also finds the fields that differ at every rendering. */
  readonly findUnstable?: boolean;
  /**
   * Parses a document only when its `object` is read, which saves seconds for a caller that compares or prints `text`.
   * If an installer could not parse it either, that read throws a `CliError`, and `failure` is not set.
   */
  readonly parseOnUse?: boolean;
}

interface Entry<Document = RenderedDocument> extends Omit<Outcome, 'output'> {
  readonly documents: readonly Document[];
  readonly madeAt: number;
}

const renderer = lazy(() => new Renderer());
// With one run more than there are cores, no core idles while a run starts, or while the last ones end.
const whenCoreIsFree = limitTo(availableParallelism() + 1);

/** Gives one rendering for each installation, in their order. Throws only if Helm or a chart cannot be had. */
export async function renderAll(
  installations: readonly Installation[],
  store: ChartStore,
  options: RenderOptions = {},
): Promise<Rendering[]> {
  if (installations.length === 0) return [];
  const pull = ({ chart, mirror }: Installation): Promise<StoredChart> | undefined =>
    Object.values(chart).some(isUnknown) ? undefined : store.get(chart, mirror);
  const [, charts] = await Promise.all([helmVersion(), Promise.all(installations.map(pull))]);
  const renderings = await Promise.all(installations.map((each, at) => renderer().render(each, charts[at], options)));
  renderer().cache.prune();
  return renderings;
}

class Renderer {
  readonly cache = new RenderCache();
  private readonly documents = new Documents(this.cache);
  private readonly entries = new Map<string, Promise<Entry>>();
  private readonly chartInputs = new Map<string, TemplateInputs>();
  private readonly mayBeTests = new Map<string, boolean>();
  private readonly builtIn = new Map<number | undefined, string[]>();

  async render(installation: Installation, chart: StoredChart | undefined, options: RenderOptions): Promise<Rendering> {
    if (!chart) return { objects: [], lookups: [], unknowable: 'only Terraform will know its chart' };
    const inputs = this.inputsOf(chart, installation);
    const request = this.requestOf(installation, inputs);
    const { patches, kustomization, installer } = installation;
    const changes = (patches ?? kustomization) && { patches, kustomization, installer };
    const key = sortedJson([await helmVersion(), chart.sha256, request, ...(changes ? [changes] : [])]);
    const run = async (timeZone?: string): Promise<Outcome> => {
      const outcome = await helmTemplate(chart.archive, inputs, request, timeZone);
      if (request.folder) return withChanges(outcome, request.folder, kustomization);
      return changes ? withPatches(outcome, changes) : outcome;
    };
    const first = await this.entry(key, run);
    const { failure, unknowable, assumes, unmatched } = first;
    const { lookups } = inputs;
    const unfollowed = unfollowedSetting(installation);
    if (failure !== undefined && unfollowed !== undefined)
      return {
        objects: [],
        unknowable: `it fails to render without its \`${unfollowed}\`: ${oneLine(failure)}`,
        lookups,
      };
    if ((failure ?? unknowable) !== undefined) return { objects: [], failure, unknowable, lookups };

    let second: Entry | undefined;
    if (options.findUnstable && (inputs.random || inputs.clock)) {
      // A template can print the time to the second, or only the date, which differs in a distant time zone.
      if (inputs.clock) await secondAfter(first.madeAt);
      const zone = new Date(first.madeAt).getUTCHours() < 11 ? 'Etc/GMT+12' : 'Etc/GMT-14';
      second = await this.entry(`again ${first.madeAt} ${key}`, () => run(inputs.clock ? zone : undefined));
    }
    const read = catching(UnusableDocument)(() => this.read(installation, options, first, second));
    return read instanceof UnusableDocument
      ? { objects: [], failure: read.message, lookups }
      : { ...read, assumes, unmatched, lookups };
  }

  private inputsOf({ sha256, archive }: StoredChart, { values, flags = [] }: Installation): TemplateInputs {
    const own = remember(this.chartInputs, sha256, () =>
      this.cache.remember(`inputs ${sha256}`, () => archiveInputs(archive)),
    );
    // A chart may give any of its values to `tpl`.
    return bothInputs(own, templateInputs([...textsIn(values), ...flags].map((text) => ['values', text])));
  }

  /** Leaves out what the chart cannot see, so that clusters which differ only in that share a rendering. */
  private requestOf(installation: Installation, inputs: TemplateInputs): Request {
    const {
      releaseName,
      namespace,
      values,
      kubernetesVersion,
      apiVersions,
      flags = [],
      skipCrds,
      folder,
    } = installation;
    const minor = minorOf(kubernetesVersion);
    const served = new Set([...remember(this.builtIn, minor, () => servedByDefault(minor)), ...apiVersions]);
    return {
      releaseName: isUnknown(releaseName) ? UNKNOWN_NAME : releaseName,
      namespace: isUnknown(namespace) ? UNKNOWN_NAME : namespace || 'default',
      values: folder ? { recurse: folder.recurse === true } : values,
      folder,
      flags,
      skipCrds: skipCrds === true,
      kubernetesVersion: inputs.kubeVersion ? kubernetesVersion?.replace(/^v/, '') : undefined,
      apiVersions: [...served].filter((each) => inputs.anyApiVersion || inputs.apiVersions.includes(each)).sort(),
    };
  }

  /** A failure is not kept, since it may come from outside, such as a schema that refers to a URL. */
  private entry(key: string, run: () => Promise<Outcome>): Promise<Entry> {
    const load = (stored: Entry<StoredDocument> | undefined): Entry | undefined => {
      const documents = stored && this.documents.load(stored.documents);
      return documents && { ...stored, documents };
    };
    return remember(this.entries, key, async () => {
      const known = load(this.cache.read(key));
      if (known) return known;
      const { output, ...outcome } = await whenCoreIsFree(run);
      const documents = splitDocuments(output).map((document) => this.documents.store(document));
      const stored = { ...outcome, documents, madeAt: Date.now() };
      if ((outcome.failure ?? outcome.unknowable) === undefined) this.cache.write(key, stored);
      return load(stored) as Entry;
    });
  }

  private read(
    { installer }: Installation,
    { parseOnUse }: RenderOptions,
    first: Entry,
    second?: Entry,
  ): Pick<Rendering, 'objects' | 'documents'> {
    const isApplied = (document: RenderedDocument): boolean =>
      !remember(this.mayBeTests, document.text, () => mayBeTest(document.text)) ||
      !this.documents.parse(document).every((object) => isTest(object, installer));
    const objectsOf = (documents: readonly RenderedDocument[]): RenderedObject[] =>
      documents.flatMap((document) => this.documents.objectsOf(document));
    const documents = first.documents.filter(isApplied);
    if (!parseOnUse) for (const document of documents) this.documents.parse(document);
    const objects = objectsOf(documents);
    if (second && second.failure === undefined) {
      const others = objectsOf(second.documents.filter(isApplied));
      unstableFields(objects, others).forEach((unstable, index) => {
        if (unstable.length > 0)
          Object.assign(objects[index] as RenderedObject, { unstable, again: others[index]?.object });
      });
    }
    return { objects, documents };
  }
}

async function secondAfter(time: number): Promise<void> {
  while (Math.floor(Date.now() / 1000) === Math.floor(time / 1000)) await setTimeout(1000 - (Date.now() % 1000));
}

function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, ' ').replace(/\.$/, '');
}
