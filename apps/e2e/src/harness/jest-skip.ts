import { FOR_BLACK_BOX, lacking } from '@countersign/test-programs';

// Jest runs no hook of a file whose tests are all skipped, so no server is started either.
if (lacking(...FOR_BLACK_BOX).length > 0) globalThis.it = Object.assign(it.skip, { skip: it.skip });
