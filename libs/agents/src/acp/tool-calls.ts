import path from 'node:path';
import type { Diff, ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk/unstable';
import { truncate } from '@countersign/core';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { z } from 'zod';
import type { PermissionRequest } from '../tool-call';

const LONGEST_TITLE = 200;
const DIFF_TIMEOUT_MS = 1000;
const EDITING: readonly ToolKind[] = ['edit', 'delete', 'move'];
const READING: readonly ToolKind[] = ['read', 'search', 'think', 'fetch'];

/** The names under which our own tools do the same, so that one rule covers both. */
const OUR_TOOLS: Partial<Record<ToolKind, string>> = {
  execute: 'shell',
  read: 'read_file',
  search: 'search',
};

const optionalText = z.string().optional().catch(undefined);

/** ACP leaves a tool's input to the agent. These are the fields that the known ones use. */
const inputSchema = z
  .object({
    command: z
      .union([z.string(), z.array(z.string())])
      .optional()
      .catch(undefined),
    file_path: optionalText,
    filePath: optionalText,
    filepath: optionalText,
    diff: optionalText,
    server: optionalText,
    tool: optionalText,
  })
  .catch({});

export function isEdit({ kind }: ToolCallUpdate): boolean {
  return EDITING.includes(kind ?? 'other');
}

export function mayWrite({ kind }: ToolCallUpdate): boolean {
  return !READING.includes(kind ?? 'other');
}

export function titleOf(call: ToolCallUpdate, directory: string): string {
  const title = (call.title ?? call.name ?? 'A tool call').replaceAll(directory + path.sep, '');
  return truncate(title.replace(/\s+/g, ' ').trim(), LONGEST_TITLE);
}

/** What an agent's tool call would do, in the terms of the permission policy. */
export function describeCall(call: ToolCallUpdate, directory: string): PermissionRequest {
  const input = inputSchema.parse(call.rawInput);
  const relative = (file: string): string => path.relative(directory, path.resolve(directory, file)) || '.';
  const diffs = (call.content ?? []).filter((content) => content.type === 'diff');
  const named = [...diffs, ...(call.locations ?? [])].map((each) => each.path);
  const files = [...named, input.file_path, input.filePath, input.filepath];
  const paths = [...new Set(files.flatMap((file) => (file ? [relative(file)] : [])))];
  const title = titleOf(call, directory);

  // Codex marks a call to an MCP server as `execute`, and the sandbox does not contain what that does.
  if (input.server && input.tool && !input.command && call.kind === 'execute')
    return { tool: `${input.server}.${input.tool}`, title, paths, command: null, details: argumentsOf(call) };
  if (call.kind === 'execute') {
    const command = commandLine(input.command) ?? call.title ?? null;
    return { tool: 'shell', title, paths: paths.filter((file) => file !== '.'), command, details: null };
  }
  const patches = diffs.map((diff) => patchOf(diff, relative(diff.path))).join('\n');
  const details = patches || (input.diff ?? argumentsOf(call));
  // Path rules cannot judge an edit that names no file, so it must not pass for one of ours.
  const editTool = paths.length > 0 ? 'apply_changes' : 'edit';
  const tool = isEdit(call)
    ? editTool
    : (OUR_TOOLS[call.kind ?? 'other'] ?? call.name ?? call.kind ?? 'other');
  return { tool, title, paths, command: null, details };
}

export function outputOf(call: ToolCallUpdate): string | undefined {
  const { content, rawOutput } = call;
  const texts = (content ?? []).flatMap((each) =>
    each.type === 'content' && each.content.type === 'text' ? [each.content.text] : [],
  );
  if (texts.length > 0) return texts.join('\n');
  if (typeof rawOutput === 'string') return rawOutput;
  // The raw result of an edit only repeats its diff.
  return rawOutput && !isEdit(call) ? JSON.stringify(rawOutput) : undefined;
}

function argumentsOf(call: ToolCallUpdate): string | null {
  return call.rawInput ? JSON.stringify(call.rawInput, null, 2) : (outputOf(call) ?? null);
}

function commandLine(command: string | string[] | undefined): string | undefined {
  if (!Array.isArray(command)) return command;
  const quoted = (word: string): string =>
    /^[\w./=:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return command.map(quoted).join(' ');
}

function patchOf({ oldText, newText }: Diff, file: string): string {
  const options = { timeout: DIFF_TIMEOUT_MS, headerOptions: FILE_HEADERS_ONLY };
  const before = oldText ? `a/${file}` : '/dev/null';
  const patch = createTwoFilesPatch(
    before,
    `b/${file}`,
    oldText ?? '',
    newText,
    undefined,
    undefined,
    options,
  );
  return patch ?? `${file} becomes:\n${newText}`;
}
