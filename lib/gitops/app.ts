import { App, Chart } from 'cdk8s';
import { mkdirSync } from 'node:fs';
import { toFinding } from '../core/draft';
import { SynthesisError } from '../core/findings';
import { inSession, outputsOf } from '../core/synthesis';
import { targetOf } from '../core/target';

/** A cdk8s App that skips cdk8s's dependency resolution, which targets do not need and which can take minutes. */
export class GitOpsApp extends App {
  override synth(): void {
    inSession(this, () => {
      outputsOf(this);
      const all = this.node.findAll();
      if (all.some((construct) => Chart.isChart(construct) && !targetOf(construct))) return super.synth();
      const failures = all.flatMap((construct) =>
        construct.node
          .validate()
          .map((message) => toFinding(construct, { message, fix: 'This is its own validation.' })),
      );
      if (failures.length > 0) throw new SynthesisError(failures);
      mkdirSync(this.outdir, { recursive: true });
    });
  }
}
