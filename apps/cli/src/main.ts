import { useMachineProxy } from '@countersign/workspace';
import { runProgram } from './program';

useMachineProxy();

// A reader such as `head` may leave early, which is no failure of ours.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

void runProgram(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
