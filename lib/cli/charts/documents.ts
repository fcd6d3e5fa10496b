// The documents of renderings. One that many renderings have, such as a CRD, is stored once and parsed once.
import { isOneObject, objectsIn } from '../../charts/helm-output';
import type { RenderedDocument, RenderedObject } from '../../charts/rendering';
import { remember } from '../../values/collections';
import type { Json, JsonMap } from '../../values/json';
import { parseDocuments, YamlError } from '../../values/yaml/reader';
import { CliError, EXIT } from '../errors';
import { digestOf } from './digest';
import type { RenderCache } from './render-cache';

/** A document as a rendering's entry holds it. A large one has a file of its own. */
export type StoredDocument = RenderedDocument | { readonly source: string; readonly digest: string };

const LARGE = 16_384;

/** Helm prints a document, such as a file of `crds/`, that no installer can apply. */
export class UnusableDocument extends CliError {}

export class Documents {
  private readonly digests = new Map<string, string>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly parsed = new Map<string, JsonMap[]>();

  private readonly areSingle = new Map<string, boolean>();

  constructor(private readonly cache: RenderCache) {}

  store({ source, text }: RenderedDocument): StoredDocument {
    // A slice would keep Helm's whole output in memory.
    if (text.length < LARGE) return { source, text: Buffer.from(text).toString() };
    if (!this.digests.has(text)) {
      const digest = digestOf(text);
      this.digests.set(text, digest);
      this.texts.set(digest, text);
      this.cache.write(`text ${digest}`, text);
    }
    return { source, digest: this.digests.get(text) as string };
  }

  /** `undefined` if one of them is missing or damaged. */
  load(stored: readonly StoredDocument[]): RenderedDocument[] | undefined {
    const documents = stored.map((each) => {
      if ('text' in each) return each;
      const text = remember(this.texts, each.digest, () => this.cache.read<string>(`text ${each.digest}`));
      return { source: each.source, text };
    });
    return documents.every(({ text }) => text !== undefined) ? (documents as RenderedDocument[]) : undefined;
  }

  /** Where it can, it leaves the parsing to the first use of `object`. */
  objectsOf(document: RenderedDocument): RenderedObject[] {
    const isSingle = remember(this.areSingle, document.text, () => isOneObject(document.text));
    if (!isSingle) return this.parse(document).map((object) => ({ ...document, object }));
    const parse = (): JsonMap => this.parse(document)[0] as JsonMap;
    return [
      {
        ...document,
        get object() {
          return parse();
        },
      },
    ];
  }

  /** Throws an `UnusableDocument`. */
  parse({ source, text }: RenderedDocument): JsonMap[] {
    const values = (): Json[] => parseDocuments(text).map(({ value }) => value);
    try {
      return remember(this.parsed, text, () =>
        this.cache.remember(`parsed ${text}`, () => values().flatMap(objectsIn)),
      );
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      throw new UnusableDocument(`${source} gives a document that cannot be applied: ${error.message}`, EXIT.findings);
    }
  }
}
