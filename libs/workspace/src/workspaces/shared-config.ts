import { Redactor } from '@countersign/core';
import { quote } from '../git/isolation';
import type { Setting, UserConfig } from '../git/user-config';

/** These describe the user's own `.git`, or start programs that need their keys. */
const OF_THE_CLONE = [
  /^core\.(bare|worktree|repositoryformatversion|hookspath|fsmonitor|sparsecheckout.*|splitindex|untrackedcache|excludesfile|attributesfile|sharedrepository)$/,
  /^(extensions|include|includeif|index|feature|gc|maintenance|gpg)\./,
  /^remote\..+\.(promisor|partialclonefilter|pushurl)$|^lfs\.storage$|\.gpgsign$|^user\.signingkey$/,
  /^filter\.(?!lfs\.)|^filter\.lfs\.required$|^diff\..+\.textconv$/,
];
const TRANSPORT = /^(credential|http|url|sendemail|imap)\.|^core\.(sshcommand|askpass|gitproxy)$|\.proxy$/;
const SECRET_NAME =
  /(token|passw(or)?d|pass(phrase)?|secret|credentials?|(api|access|private)-?key|auth(orization)?)$|\.key$/;
const SWITCH = /^(true|false|yes|no|on|off|[01])$/i;
/** Hosts take a token as the user's name too, except over SSH. */
const USER_INFO = /(?<=\b(?:https?|ftps?):\/\/)[^/\s]*@|(?<=:\/\/[^/@:\s]*):[^/\s]*(?=@)/gi;
/** `git config` refuses to set a key that stands twice. */
const SINGLE_VALUED = /^(core|user|merge|diff|filter)\./;
const NO_PUSH = 'countersign-does-not-push-from-here:';
const redactor = new Redactor([]);

export function withoutCredentials(text: string): string {
  return text.replace(USER_INFO, '');
}

/** What a command may see of the user's configuration: that of the repository, less whatever gives access. */
export function sharedSettings(config: UserConfig): Setting[] {
  const shared = config.entries
    .filter(({ key, isLocal }) => isLocal || /^(filter\.lfs\.|user\.(name|email)$)/.test(key))
    .filter(({ key }) => ![...OF_THE_CLONE, TRANSPORT].some((pattern) => pattern.test(key)))
    .filter(({ key, value }) => !SECRET_NAME.test(key) || SWITCH.test(value))
    .map(({ key, value }): Setting => [withoutCredentials(key), withoutCredentials(value)])
    .filter(([, value]) => redactor.redact(value) === value);
  return [
    ...shared,
    ...config.contentSettings,
    ...config.mergeSettings,
    // Only a landing or an approved push reaches a remote.
    ...config
      .namesIn('remote', 'url')
      .map((name): Setting => [`remote.${withoutCredentials(name)}.pushurl`, NO_PUSH]),
  ];
}

export function configText(settings: readonly Setting[]): string {
  const last = new Map(settings.map(([key], index) => [key, index]));
  return settings
    .filter(([key], index) => !SINGLE_VALUED.test(key) || last.get(key) === index)
    .map(([key, value]) => {
      const [start, end] = [key.indexOf('.'), key.lastIndexOf('.')];
      const subsection = start === end ? '' : ` ${quote(key.slice(start + 1, end))}`;
      return `[${key.slice(0, start)}${subsection}]\n\t${key.slice(end + 1)} = ${quote(value)}\n`;
    })
    .join('');
}
