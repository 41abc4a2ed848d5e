import {
  CountersignError,
  MEMORY_FILE_FORMATS,
  MEMORY_SCOPES,
  plural,
  renderMemoryFile,
} from '@countersign/core';
import {
  argument,
  choiceOption,
  connect,
  defineCommand,
  readUserFile,
  repoOption,
  withSpinner,
} from '../../kit';
import {
  ImportMemoryFileDocument,
  MemoriesToExportDocument,
  type MemoryFieldsFragment,
} from './memory.generated';
import { projectIdHere, selectionOptions } from './shared';

export const importFile = defineCommand({
  name: 'import',
  summary: 'Import JSON, JSON Lines or a Markdown bullet list',
  details: 'A bad row is named, and then nothing is imported.',
  examples: ['memory import AGENTS.md', 'memory import preferences.jsonl --scope user'],
  parameters: {
    file: argument('file', 'the file, or - for standard input'),
    repo: repoOption,
    scope: choiceOption('--scope <scope>', 'for rows that name none (default: project)', MEMORY_SCOPES),
  },
  async run({ file, repo, scope }, output) {
    const name = file === '-' ? 'Standard input' : file;
    const content = await readUserFile(file);
    const client = await connect(output);
    const projectId = await projectIdHere(client, output, repo);
    const { importMemoryFile: result } = await withSpinner(output, 'Importing', () =>
      client.request(ImportMemoryFileDocument, { input: { name, content, projectId, scope } }),
    );
    const known = result.known > 0 ? ` ${plural(result.known, 'row')} repeated a known fact.` : '';
    return { value: result, lines: [`Imported ${plural(result.added, 'memory', 'memories')}.${known}`] };
  },
});

export const exportFile = defineCommand({
  name: 'export',
  summary: "Print this project's memories and your own, in a form that import reads",
  details:
    'Outside a repository it prints only your own. Markdown keeps the text, and the others every field.',
  examples: ['memory export > memories.json', 'memory export --scope user --format markdown'],
  parameters: {
    repo: repoOption,
    format: choiceOption('--format <format>', 'default: json', MEMORY_FILE_FORMATS),
    ...selectionOptions,
  },
  async run({ repo, format = 'JSON', scopes, domain }, output) {
    const client = await connect(output);
    const projectId = await projectIdHere(client, output, repo);
    if (projectId === undefined && scopes.some((scope) => scope !== 'USER')) {
      throw new CountersignError(
        'BAD_INPUT',
        'Only user scope can be exported without a project. Add --repo DIR.',
      );
    }
    const filter = { projectId, domain, scopes: projectId ? scopes : ['USER' as const] };
    const newestFirst: MemoryFieldsFragment[] = [];
    let after: string | null | undefined;
    do {
      const { memories: page } = await client.request(MemoriesToExportDocument, { filter, after });
      newestFirst.push(...page.nodes);
      after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
    } while (after);
    // An import takes a later row for a newer one, so the same facts are live afterwards.
    const memories = newestFirst.toReversed();
    if (output.json) return { value: memories, lines: [] };
    const text = renderMemoryFile(memories, format);
    if (output.onTerminal) return { value: memories, lines: [text.trimEnd()] };
    output.printBytes(Buffer.from(text));
    return { value: memories, lines: [] };
  },
});
