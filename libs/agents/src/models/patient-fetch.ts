import { machineProxy } from '@countersign/workspace';
import type { Dispatcher } from 'undici';

const dispatchers = new WeakMap<NodeJS.ProcessEnv, Dispatcher>();

/** Node's own fetch gives up after five minutes of silence, whatever a model's timeout is. This one leaves that to its caller. */
export async function patientFetch(env: NodeJS.ProcessEnv): Promise<typeof fetch> {
  const undici = await import('undici');
  const dispatcher =
    dispatchers.get(env) ??
    new undici.EnvHttpProxyAgent({
      ...machineProxy(env),
      proxyTunnel: false,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  dispatchers.set(env, dispatcher);
  const send = (...[url, init]: Parameters<typeof undici.fetch>): Promise<unknown> =>
    undici.fetch(url, { ...init, dispatcher });
  // Node's types and undici's are two copies of one interface.
  return send as typeof fetch;
}
