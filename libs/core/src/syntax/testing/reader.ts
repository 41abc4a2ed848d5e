import { SyntaxReader } from '../syntax-reader';

export const syntax = new SyntaxReader((file) => require.resolve(`@vscode/tree-sitter-wasm/wasm/${file}`));
