/** A change to the images of containers, as in a kustomization. */
export interface ImageChange {
  /** The image as the manifests name it, without its tag. */
  readonly name: string;
  readonly newName?: string;
  readonly newTag?: string;
  readonly digest?: string;
}

/** As Argo CD and `kustomize edit set image` take it. */
export function imageText({ name, newName, newTag, digest }: ImageChange): string {
  return `${name}${newName ? `=${newName}` : ''}${newTag ? `:${newTag}` : ''}${digest ? `@${digest}` : ''}`;
}

/** Reads what `imageText` writes. Returns `undefined` for any other form. */
export function imageChange(text: string): ImageChange | undefined {
  const [, name, newName, newTag, digest] =
    /^([^=:@]+)(?:=((?:[^/]+\/)?[^:@]+))?(?::([^@/]+))?(?:@(.+))?$/.exec(text) ?? [];
  return name === undefined ? undefined : { name, newName, newTag, digest };
}
