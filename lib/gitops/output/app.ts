import { App, Chart, type AppProps } from 'cdk8s';
import { mkdirSync } from 'node:fs';
import { targetOf } from '../../core/constructs/target';
import { reporter } from '../../core/model/construct-state';
import { inSession, outputsOf, validationFindings } from '../../core/synthesis/session';
import { SynthesisError, type Problem } from '../../core/validation/findings';
import { flag, listOf, matching, object, read, text } from '../../core/validation/shapes';

const PROPS = object<AppProps>({
  outdir: text(),
  outputFileExtension: text({ pattern: /^/, expected: 'text' }),
  yamlOutputType: matching('a YamlOutputType', Number.isInteger),
  recordConstructMetadata: flag,
  resolvers: listOf(
    matching('a resolver', (value) => typeof value === 'object' && value !== null && 'resolve' in value),
  ),
});

/** A cdk8s App that skips cdk8s's dependency resolution, which targets do not need and which can take minutes. */
export class GitOpsApp extends App {
  constructor(props: AppProps = {}) {
    const problems: Problem[] = [];
    super(read(PROPS, props, '', (problem) => problems.push(problem)));
    problems.forEach(reporter(this));
  }

  override synth(): void {
    inSession(this, () => {
      outputsOf(this);
      const all = this.node.findAll();
      if (all.some((construct) => Chart.isChart(construct) && !targetOf(construct))) return super.synth();
      const failures = validationFindings(this, all);
      if (failures.length > 0) throw new SynthesisError(failures);
      mkdirSync(this.outdir, { recursive: true });
    });
  }
}
