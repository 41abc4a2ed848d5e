import { parseChunks, parseMemoryFile, parsePackage, readReport } from '@countersign/core';
import { scanDiff } from './change/gate/scan-diff';
import { scanConverted, scanSecrets } from './change/gate/scan-secrets';
import { answerCall } from './platform/threads';

// All that `runAside` may be given. None of it may import Nest, which a thread would take seconds to load.
await answerCall([
  parseChunks,
  parseMemoryFile,
  parsePackage,
  readReport,
  scanConverted,
  scanDiff,
  scanSecrets,
]);
