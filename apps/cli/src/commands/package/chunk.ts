import {
  argument,
  connect,
  defineCommand,
  defineGroup,
  type Line,
  MARKS,
  paint,
  readUserFile,
  section,
  textOption,
} from '../../kit';
import {
  chunkArgument,
  chunkState,
  foundPackage,
  packageArgument,
  packageOutcome,
  summaryLines,
} from './package-lines';
import { AddChunkDocument, ChunkDocument, SplitChunkDocument } from './package.generated';

const fileArgument = argument('file', 'YAML or JSON, or - for standard input');

const show = defineCommand({
  name: 'show',
  summary: "Show a chunk's evidence for each criterion, and its summary",
  examples: ['chunk show 7c1d api'],
  parameters: { id: packageArgument, key: chunkArgument },
  async run({ id, key }, output) {
    const { chunk } = foundPackage(id, await (await connect(output)).request(ChunkDocument, { id, key }));
    const criteria =
      chunk.verdict?.criteria.map(({ criterion, met, evidence }): Line => [
        met ? MARKS.good : MARKS.bad,
        ` ${criterion} `,
        paint('dim', evidence),
      ]) ?? chunk.definition.acceptance;
    return {
      value: chunk,
      lines: [
        [
          paint('bold', chunk.key),
          ` ${chunkState(chunk)}, after ${chunk.attempts} of ${chunk.attemptLimit} attempts`,
        ],
        chunk.definition.goal,
        ...(chunk.hold ? [[paint('yellow', 'Blocked: '), chunk.hold.summary]] : []),
        ...section('What it rests on', chunk.question?.details?.split('\n') ?? []),
        ...section('Acceptance', criteria),
        ...summaryLines(chunk.summary),
      ],
    };
  },
});

const add = defineCommand({
  name: 'add',
  summary: "Add a chunk to a package's backlog",
  examples: ['chunk add 7c1d totals.yml', 'chunk add 7c1d fix.yml --emergency "The export loses rows"'],
  parameters: {
    id: packageArgument,
    file: fileArgument,
    emergencyReason: textOption('--emergency <reason>', 'take it up first; the reason stays on record'),
  },
  async run({ id, file, emergencyReason }, output) {
    const input = { workPackageId: id, text: await readUserFile(file), emergencyReason };
    return packageOutcome((await (await connect(output)).request(AddChunkDocument, { input })).result);
  },
});

const split = defineCommand({
  name: 'split',
  summary: 'Replace a chunk with the smaller ones that a file lists',
  examples: ['chunk split 7c1d api parts.yml'],
  parameters: { id: packageArgument, chunkKey: chunkArgument, file: fileArgument },
  async run({ id, chunkKey, file }, output) {
    const input = { workPackageId: id, chunkKey, text: await readUserFile(file) };
    return packageOutcome((await (await connect(output)).request(SplitChunkDocument, { input })).result);
  },
});

export const chunkCommands = defineGroup('chunk', "Look at a package's chunks, add and split them", [
  show,
  add,
  split,
]);
