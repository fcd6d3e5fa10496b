// Writes docs/reference/checks.md from the built list of checks: node scripts/checks-reference.mjs [--check]
import { MANIFEST_CHECKS, MODEL_CHECKS, RENDERED_CHECKS } from '../build/lib/core/validation/checks.js';
import { writeGenerated } from './generated-file.mjs';

function table(checks) {
  const rows = Object.entries(checks).map(([name, [severity, finds]]) => `| \`${name}\` | ${severity} | ${finds} |`);
  return ['| Name | Severity | What it finds |', '| --- | --- | --- |', ...rows].join('\n');
}

writeGenerated('docs/reference/checks.md', [
  `# Checks

\`npm run api\` writes this page from \`lib/core/validation/checks.ts\`; edit that file, not this page.

In an app, \`skipChecks(construct, 'name')\` or a target's \`skipChecks\` prop switches a check off. A finding without a
name cannot be switched off, and \`keelson check\` lists it as \`synthesis\`. A check with the severity "either" gives a
warning where what it finds may be meant, and an error otherwise.`,
  '## Checks of the model\n\nSynthesis, `findings()` and `keelson check` all run these.',
  table(MODEL_CHECKS),
  '## Checks of what charts render\n\nWith a lock file, `keelson check`, `rollout` and `synth` run these, and apply the checks of objects above to each chart.',
  table(RENDERED_CHECKS),
  "## Checks of manifests\n\nOnly `keelson check` runs these, on manifests or on an app's addons in the operator's terms.",
  table(MANIFEST_CHECKS),
]);
