import type { IConstruct } from 'constructs';
import type { RuleContext } from '../../extend';
import { hasKubernetesDocuments } from './machine-config';

/** A component that writes a machine patch. */
interface PatchWriter extends IConstruct {
  readonly _talos?: { readonly version?: string };
}

/** All of a target's patches go into one machine configuration, which has either the old form or the new. */
export function checkTalosVersions({ components, report }: RuleContext): void {
  const writers: PatchWriter[] = components.filter((each: PatchWriter) => each._talos);
  const modern = writers.find(({ _talos }) => hasKubernetesDocuments(_talos?.version));
  if (!modern) return;
  for (const each of writers.filter(({ _talos }) => !hasKubernetesDocuments(_talos?.version))) {
    report(each, {
      message: `its machine patch is for Talos 1.13 or earlier, and that of ${modern.node.path} for ${modern._talos?.version}.`,
      fix: 'Give both the same `talosVersion`.',
    });
  }
}
