// Its schemas take longer to build than most commands take to run, so it is loaded on demand, and apart from the rest of core.
export { parseSettings } from '@countersign/core';
