// Writes docs/reference/api.md and test/api-report.txt from the built declarations: node scripts/api.mjs [--check]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { writeGenerated } from './generated-file.mjs';

const root = fileURLToPath(new URL('..', import.meta.url)).replaceAll('\\', '/');
const entries = Object.entries(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).exports)
  .filter(([path, { types }]) => types && !path.includes('*'))
  .map(([path, { types }]) => ({ name: `keelson${path.slice(1)}`, file: join(root, types) }));
const program = ts.createProgram(
  entries.map(({ file }) => file),
  {
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2022,
    types: ['node'],
    strict: true,
    typeRoots: [join(root, 'node_modules/@types')],
  },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const byName = (a, b) => (a.name < b.name ? -1 : Number(a.name > b.name));
const isOurs = (node) =>
  ['lib', 'stacks'].some((dir) => node.getSourceFile().fileName.startsWith(`${root}build/${dir}/`));
const isTopLevel = (node) => ts.isSourceFile(node.parent ?? node) || ts.isVariableDeclaration(node);
const isPrivate = (node) =>
  ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private || (node.name && ts.isPrivateIdentifier(node.name));
const membersOf = (node) => node.members?.filter((member) => !isPrivate(member));

function signature(node) {
  const text = printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  return text.replace(/\s+/g, ' ').replace(/^(export )?(declare )?|;$|import\(".*?"\)\./g, '');
}

/** A class or an interface without its members; anything else whole. */
function heading(node) {
  if (!node.members) return signature(node);
  const text = node.getSourceFile().text.slice(node.getStart(), node.members.pos - 1);
  return text.replace(/\s+/g, ' ').replace(/^(export )?(declare )?| $/g, '');
}

function comment(node) {
  const doc = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc);
  const text = (part) => (ts.getTextOfJSDocComment(part?.comment) ?? '').replace(/\s+/g, ' ');
  const tags = (doc?.tags ?? []).map(
    (tag) => `${tag.tagName.text.replace(/^./, (c) => c.toUpperCase())}: ${text(tag)}`,
  );
  const whole = [text(doc), ...tags].filter(Boolean).join(' ');
  // Outside code, Markdown would take <name> for a tag and hide it.
  return whole.replace(/`[^`]*`|</g, (found) => (found === '<' ? '\\<' : found));
}

// `stripInternal` removes a declaration without asking whether another still names it.
const ours = program.getSourceFiles().filter(isOurs);
const dangling = ours.flatMap((file) => program.getSemanticDiagnostics(file));
if (dangling.length > 0) {
  console.error(ts.formatDiagnostics(dangling, ts.createCompilerHost({})));
  console.error('The built declarations do not compile. Mark what names an @internal member @internal too.');
  process.exit(1);
}

const sections = entries.map(({ name, file }) => {
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const typeOnly = exported.filter(({ declarations }) => ts.isTypeOnlyImportOrExportDeclaration(declarations[0]));
  return { name, symbols: exported.map(resolve).sort(byName), typeOnly: new Set(typeOnly.map(resolve)) };
});

// What the exports mention is as much a promise as they are, so users have to be able to name it.
const exported = new Set(sections.flatMap(({ symbols }) => symbols));
const reached = new Set(exported);
function visit(node) {
  const found = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
  const symbol = found && resolve(found);
  if (symbol && symbol.declarations?.some((it) => isOurs(it) && it.parent && isTopLevel(it))) reached.add(symbol);
  ts.forEachChild(node, visit);
}
for (const symbol of reached) symbol.declarations.forEach(visit);
const unnamed = [...reached].filter((symbol) => !exported.has(symbol) && !(symbol.flags & ts.SymbolFlags.Variable));
if (unnamed.length > 0) {
  console.error(`Public signatures mention ${unnamed.map(({ name }) => name).join(', ')}. Export them.`);
  process.exit(1);
}

const isTypeOnly = (node, symbol, typeOnly) => ts.isClassDeclaration(node) && typeOnly.has(symbol);

function report({ name, symbols, typeOnly }) {
  const declarations = symbols.flatMap((symbol) =>
    symbol.declarations.flatMap((node) => [
      `${heading(node)}${isTypeOnly(node, symbol, typeOnly) ? ' (type only)' : ''}`,
      ...(membersOf(node) ?? []).map((member) => `  ${signature(member)}`),
    ]),
  );
  return [`# ${name}`, ...declarations].join('\n');
}

function reference({ name, symbols, typeOnly }) {
  const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
  const item = (node) =>
    `- ${[code(signature(node).replace(/^readonly /, '')), comment(node)].filter(Boolean).join(': ')}`;
  const blocks = symbols.flatMap((symbol) => [
    `### ${symbol.name}`,
    ...symbol.declarations.flatMap((node) => [
      heading(node) === `interface ${symbol.name}` ? '' : code(heading(node)),
      isTypeOnly(node, symbol, typeOnly) ? 'Exported as a type only.' : '',
      comment(node),
      (membersOf(node) ?? []).map(item).join('\n'),
    ]),
  ]);
  return [`## ${name}`, ...blocks].filter(Boolean).join('\n\n');
}

const INTRODUCTION = `# API reference

Written by \`npm run api\` from the declarations; edit the doc comments, not this page. Properties are read-only.
\`keelson/imports/*\` holds [generated bindings](../install.md#entry-points), which are not listed here.`;

writeGenerated('test/api-report.txt', ['The public API. `npm run api` writes this file.', ...sections.map(report)]);
writeGenerated('docs/reference/api.md', [INTRODUCTION, ...sections.map(reference)]);
