export { type CliResult, RunningCommand } from './command';
export { Countersign, type CountersignOptions, createCountersign, startCountersign } from './countersign';
export { createDatabase } from './database';
export { eventually } from './eventually';
export { createRepository, Repository } from './repository';
export { createFolder, createPrivateFolder, ROOT, scrubbedEnvironment } from './scratch';
export { KEYS, Terminal } from './terminal';
