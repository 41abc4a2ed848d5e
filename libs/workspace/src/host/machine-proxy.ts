import http from 'node:http';
import https from 'node:https';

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

/** For `fetch`, in the whole process. Node does not read the variables unasked. */
export function useMachineProxy(): void {
  const [plain, secure] = [http.globalAgent, https.globalAgent];
  http.setGlobalProxyFromEnv(proxyVariables());
  // The sandbox's proxy uses these to speak to the machine's proxy itself, and must not be sent through it.
  [http.globalAgent, https.globalAgent] = [plain, secure];
}

/** For whatever does not use `fetch`. */
export function agentThroughProxy(url: string, options?: http.AgentOptions): http.Agent {
  return new (url.startsWith('https:') ? https : http).Agent({ ...options, proxyEnv: proxyVariables() });
}

function proxyVariables(): http.ProxyEnv {
  const { httpProxy, httpsProxy, noProxy } = machineProxy(process.env);
  return { http_proxy: httpProxy, https_proxy: httpsProxy, no_proxy: noProxy };
}
