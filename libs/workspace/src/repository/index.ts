export { Repository } from './repository';
export { looseHead } from './loose-head';
export { gitUrlKey, isGitUrl, parseGitUrl } from './git-url';
export type { UpstreamLag } from './whereabouts';
export { RemoteBranch } from './remote-branch';
export { RemoteRepository } from './remote-repository';
