// TypeScript's language service on a project that has the built keelson installed, as an editor would run it.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import ts from 'typescript';
import { folderWith } from './cli';

const ROOT = resolve(__dirname, '../..');
const registry = ts.createDocumentRegistry();

export class Editor {
  private readonly folder: string;
  private readonly service: ts.LanguageService;

  /** Like a project from `keelson init`, it includes only the files at the top. */
  constructor(private readonly files: Readonly<Record<string, string>>) {
    this.folder = folderWith(files);
    mkdirSync(join(this.folder, 'node_modules'));
    symlinkSync(ROOT, join(this.folder, 'node_modules/keelson'));
    symlinkSync(join(ROOT, 'node_modules/constructs'), join(this.folder, 'node_modules/constructs'));
    const options: ts.CompilerOptions = {
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Node16,
      lib: ['lib.es2022.d.ts'],
      types: [],
      strict: true,
      declaration: true,
    };
    const top = Object.keys(files).filter((name) => /^[^/]+\.ts$/.test(name));
    this.service = ts.createLanguageService(
      {
        ...ts.sys,
        useCaseSensitiveFileNames: () => true,
        getCompilationSettings: () => options,
        getScriptFileNames: () => top.map((name) => join(this.folder, name)),
        getScriptVersion: () => '1',
        getScriptSnapshot: (path) => ts.ScriptSnapshot.fromString(readFileSync(path, 'utf8')),
        getCurrentDirectory: () => this.folder,
        getDefaultLibFileName: ts.getDefaultLibFilePath,
      },
      registry,
    );
  }

  /** What is underlined in these files, and why. Declaration files are checked too. */
  errors(...names: string[]): { file: string; text: string; message: string }[] {
    return names
      .map((name) => join(this.folder, name))
      .flatMap((path) => [...this.service.getSyntacticDiagnostics(path), ...this.service.getSemanticDiagnostics(path)])
      .map(({ file, start = 0, length = 0, messageText }) => ({
        file: relative(this.folder, file?.fileName ?? ''),
        text: file?.text.slice(start, start + length) ?? '',
        message: ts.flattenDiagnosticMessageText(messageText, '\n'),
      }));
  }

  /** What is offered right after the text `mark`. */
  completions(name: string, mark: string): string[] {
    const found = this.service.getCompletionsAtPosition(join(this.folder, name), this.after(name, mark), {});
    return found?.entries.map((entry) => entry.name).sort() ?? [];
  }

  /** The documentation of the word with which `mark` ends. */
  hover(name: string, mark: string): string {
    const info = this.service.getQuickInfoAtPosition(join(this.folder, name), this.after(name, mark) - 1);
    const tags = (info?.tags ?? []).map((tag) => `@${tag.name} ${ts.displayPartsToString(tag.text)}`);
    return [ts.displayPartsToString(info?.documentation), ...tags].filter(Boolean).join('\n');
  }

  private after(name: string, mark: string): number {
    const at = this.files[name]?.indexOf(mark) ?? -1;
    if (at < 0) throw new Error(`${name} has no "${mark}".`);
    return at + mark.length;
  }
}
