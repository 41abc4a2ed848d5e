import { CountersignError, normalizeRelativePath } from '@countersign/core';

const WITH_SCHEME = /^[a-z][\w+.-]*:(?:\/\/|:)/i;
const SUPPORTED = /^(?:https?|ssh|git|file):\/\//i;
const SCP_LIKE = /^\w[\w.-]*@\w[\w.-]*:/;

export function isGitUrl(text: string): boolean {
  return WITH_SCHEME.test(text) || SCP_LIKE.test(text);
}

/** The same for one folder of one repository, whichever protocol and user it is reached by. */
export function gitUrlKey(text: string): string {
  const [address = '', folder = ''] = text.trim().split(/#(.*)/s);
  const url = URL.parse(SCP_LIKE.test(address) ? `ssh://${address.replace(/:\/?/, '/')}` : address);
  // A port counts: two on one host may be two servers.
  const place = url ? url.host.toLowerCase() + url.pathname : address;
  return `${place.replace(/(?:\/?\.git)?\/*$/, '')}#${folder.replace(/\/+$/, '')}`;
}

/** Reads `URL` or `URL#FOLDER`. */
export function parseGitUrl(text: string): { url: string; subdirectory: string; name: string } {
  const [address = '', folder = ''] = text.trim().split(/#(.*)/s);
  const url = address.replace(/\/+$/, '');
  if (!(SUPPORTED.test(url) || SCP_LIKE.test(url)) || /\p{Cc}/u.test(url)) {
    throw new CountersignError(
      'BAD_INPUT',
      'That is not a git URL that Countersign can use. Give one that starts with https://, ssh://, git:// or file://, or USER@HOST:PATH.',
    );
  }
  const { protocol = '', username = '', password = '' } = URL.parse(url) ?? {};
  // Hosts take a token as the user's name too.
  if (password !== '' || (username !== '' && protocol.startsWith('http'))) {
    throw new CountersignError(
      'BAD_INPUT',
      'The URL holds credentials, which everyone would see. Leave them out, and give git a credential helper or an SSH key on each machine.',
    );
  }
  const subdirectory = folder === '' ? '' : normalizeRelativePath(folder.replace(/\/+$/, ''));
  const name = (subdirectory || url.replace(/\/?\.git$/, '')).split(/[/:]/).at(-1) ?? url;
  return { url, subdirectory, name };
}
