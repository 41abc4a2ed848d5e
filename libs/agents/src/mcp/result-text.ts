import { plural } from '@countersign/core';
import type { CallToolResult } from '@modelcontextprotocol/client';

/** A tool's result as plain text. What is not text is given by type and size. */
export function resultText({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent !== undefined) return JSON.stringify(structuredContent);
  return content.map(blockText).join('\n');
}

function blockText(block: CallToolResult['content'][number]): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
    case 'audio':
      return binary(block.mimeType, block.data);
    case 'resource_link':
      return `[${block.name}: ${block.uri}]`;
    case 'resource':
      return 'text' in block.resource
        ? block.resource.text
        : binary(block.resource.mimeType, block.resource.blob);
  }
}

function binary(type: string | undefined, base64: string): string {
  return `[${type ?? 'binary data'}, ${plural(Buffer.byteLength(base64, 'base64'), 'byte')}]`;
}
