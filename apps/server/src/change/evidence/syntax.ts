import path from 'node:path';
import { SyntaxReader } from '@countersign/core';

/** The build puts the grammars beside the server's bundle. */
export const syntax = new SyntaxReader((file) => path.join(import.meta.dirname, 'grammars', file));
