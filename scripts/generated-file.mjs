import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/** Writes a generated file. With --check on the command line, it fails if the file is out of date instead. */
export function writeGenerated(file, parts) {
  const [path, text] = [new URL(`../${file}`, import.meta.url), `${parts.join('\n\n')}\n`];
  if (!process.argv.includes('--check')) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== text) {
    console.error(`${file} is out of date. Run \`npm run api\`, and check that the difference breaks no program.`);
    process.exitCode = 1;
  }
}
