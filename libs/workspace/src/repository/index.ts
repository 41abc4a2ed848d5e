export { Repository } from './repository';
export { looseHead } from './loose-head';
export { gitUrlKey, isGitUrl, parseGitUrl } from './git-url';
export type { UpstreamLag } from './whereabouts';
export { Remote } from './remote';
export { RemoteRepository } from './remote-repository';
