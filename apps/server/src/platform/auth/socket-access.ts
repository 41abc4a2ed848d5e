import type { Server, Socket } from 'socket.io';
import type { Invalidations } from '../live/invalidations';
import type { Actor } from './actor';
import type { Authenticator } from './authenticator';
import { PEOPLE_ONLY } from './for-agents';
import { SIGN_IN_NEEDED } from './request-origin';

/** The kind of a person's journal chain. Whatever ends a token or a cookie is recorded on it. */
export const PERSON_KIND = 'person';

/** Stands for the operator, who has no account, among the ids of that kind. */
export const OPERATOR_ID = '00000000-0000-0000-0000-000000000000';

/** Lets only people connect, and closes a socket once its token or cookie has ended, on whichever server. */
export function guardSockets(io: Server, authenticator: Authenticator, invalidations: Invalidations): void {
  const holders = new WeakMap<Socket, string>();

  const identify = ({ handshake }: Socket): Promise<Actor | null> => {
    const token: unknown = handshake.auth['token'];
    return authenticator.identify(handshake.headers, typeof token === 'string' ? token : undefined);
  };
  const recheck = (socket: Socket): void => {
    identify(socket).then(
      (actor) => actor ?? socket.disconnect(true),
      // In doubt it is cut off, in the way after which a client connects again.
      () => socket.conn.close(),
    );
  };

  io.use((socket, next) => {
    identify(socket).then((actor) => {
      if (actor) holders.set(socket, actor.personId ?? OPERATOR_ID);
      if (!actor) next(refusal(401, SIGN_IN_NEEDED));
      else next(actor.kind === 'person' ? undefined : refusal(403, PEOPLE_ONLY));
    }, next);
  });
  io.on('connection', (socket) => {
    // A revocation during the handshake found no socket to close.
    recheck(socket);
  });
  invalidations.events.on('gap', () => {
    for (const socket of io.sockets.sockets.values()) recheck(socket);
  });
  invalidations.events.on('invalidate', ({ kind, id }) => {
    if (kind !== PERSON_KIND) return;
    for (const socket of io.sockets.sockets.values()) if (holders.get(socket) === id) recheck(socket);
  });
}

function refusal(status: number, message: string): Error {
  return Object.assign(new Error(message), { data: { status } });
}
