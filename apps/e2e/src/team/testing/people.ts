import { io } from 'socket.io-client';
import { mutate } from '../../api/testing/sessions';

export const PASSWORD = 'plain words, quite long';

export function post(url, route, body, headers = {}) {
  return fetch(new URL(route, url), {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
}

export function cookieOf(response) {
  return response.headers.get('set-cookie').split(';')[0];
}

export function codeOf(link) {
  return new URL(link).hash.slice(1);
}

/** Calls a server with a token or a cookie. It stands in for a `Countersign` in the other helpers. */
export class Caller {
  constructor(
    readonly url: string,
    readonly headers: Record<string, string>,
    readonly token = '',
  ) {}

  static withToken(url, token) {
    return new Caller(url, { authorization: `Bearer ${token}` }, token);
  }

  async graphql(query, variables = {}) {
    const response = await post(this.url, '/graphql', { query, variables }, this.headers);
    const { data, errors } = await response.json();
    if (!errors) return data;
    const [{ message, extensions }] = errors;
    throw Object.assign(new Error(message), { code: extensions.code, status: response.status });
  }

  /** Their name, or null when they are refused as signed out. */
  name() {
    return this.graphql('{ me { name } }').then(
      ({ me }) => me.name,
      (error) => (error.status === 401 ? null : Promise.reject(error)),
    );
  }

  async newToken(name = 'laptop') {
    const made = await mutate(this, 'createApiToken', 'CreateApiTokenInput', { name }, 'secret token { id }');
    return Object.assign(Caller.withToken(this.url, made.secret), { tokenId: made.token.id });
  }

  socket(options = {}) {
    const all = {
      reconnection: false,
      forceNew: true,
      transports: ['websocket'],
      extraHeaders: this.headers,
    };
    const socket = io(this.url, { ...all, ...options });
    return new Promise((resolve, reject) =>
      socket.on('connect', () => resolve(socket)).on('connect_error', reject),
    );
  }
}

export async function invite(admin, name, role) {
  return (await mutate(admin, 'invitePerson', 'PersonRoleInput', { name, role }, 'link')).link;
}

/** Someone who has accepted their invitation: their token, with their cookie as `browser`. */
export async function join(countersign, name, role = 'APPROVER') {
  const code = codeOf(await invite(countersign, name, role));
  const accepted = await post(countersign.url, '/auth/accept', { code, password: PASSWORD });
  const browser = new Caller(countersign.url, { cookie: cookieOf(accepted) });
  return Object.assign(await browser.newToken(), { browser });
}
