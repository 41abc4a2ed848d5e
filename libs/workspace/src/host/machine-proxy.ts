import { setGlobalProxyFromEnv } from 'node:http';

const THIS_MACHINE = 'localhost,127.0.0.1,[::1],0.0.0.0';

export interface MachineProxy {
  /** Empty when there is none. */
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** The usual variables, as curl reads them. A proxy elsewhere could not reach what this machine serves to itself. */
export function machineProxy(env: NodeJS.ProcessEnv): MachineProxy {
  const read = (name: string): string => (env[name] ?? env[name.toUpperCase()] ?? '').trim();
  const proxy = (name: string): string => {
    const given = read(name) || read('all_proxy');
    const url = given.includes('://') ? given : `http://${given}`;
    return /^https?:/.test(url) && URL.canParse(url) ? url : '';
  };
  const direct = read('no_proxy');
  return {
    httpProxy: proxy('http_proxy'),
    httpsProxy: proxy('https_proxy'),
    noProxy: direct === '*' ? direct : [THIS_MACHINE, direct].filter(Boolean).join(','),
  };
}

/** For `fetch` and `node:http`, in the whole process. Node does not read the variables unasked. */
export function useMachineProxy(): void {
  const { httpProxy, httpsProxy, noProxy } = machineProxy(process.env);
  if (httpProxy || httpsProxy)
    setGlobalProxyFromEnv({ http_proxy: httpProxy, https_proxy: httpsProxy, no_proxy: noProxy });
}
