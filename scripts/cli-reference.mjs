// Writes docs/reference/cli.md from the help of the built commands: node scripts/cli-reference.mjs [--check]
import { createProgram } from '../build/lib/cli/program.js';
import { writeGenerated } from './generated-file.mjs';

const INTRODUCTION = `# CLI reference

\`npm run api\` writes this page from the commands' own help; edit \`lib/cli/program.ts\`, not this page.
In your project, run a command as \`npx keelson COMMAND\`.`;

/** What `--help` prints. `helpInformation()` would leave out the examples. */
function helpOf(command) {
  let text = '';
  command.configureOutput({
    writeOut: (part) => (text += part),
    getOutHelpWidth: () => 116,
    getOutHasColors: () => false,
  });
  command.outputHelp();
  return text.trimEnd();
}

function sections(command, name) {
  return [
    `## ${name}\n\n\`\`\`text\n${helpOf(command)}\n\`\`\``,
    ...command.commands.flatMap((child) => sections(child, `${name} ${child.name()}`)),
  ];
}

const program = createProgram('any version', () => undefined);
writeGenerated('docs/reference/cli.md', [INTRODUCTION, ...sections(program, program.name())]);
