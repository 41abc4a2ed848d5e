import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as plainRequest } from 'node:http';
import { createServer, request } from 'node:https';
import { connect } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { createFolder } from '../../harness';

/** A reverse proxy on loopback that ends TLS, as nginx or Caddy would, with a certificate of its own. */
export class TlsProxy {
  readonly certificateFile = path.join(createFolder('tls'), 'certificate.pem');
  readonly certificate: Buffer;
  url = '';
  upstream = '';
  /** nginx does so unless it is told not to. */
  rewritesHost = false;
  private readonly server;

  constructor() {
    const key = `${this.certificateFile}.key`;
    const options =
      '-x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=localhost';
    const names = ['-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1'];
    const files = ['-keyout', key, '-out', this.certificateFile];
    execFileSync('openssl', ['req', ...options.split(' '), ...names, ...files], { stdio: 'ignore' });
    this.certificate = readFileSync(this.certificateFile);
    this.server = createServer({ key: readFileSync(key), cert: this.certificate }, (incoming, outgoing) => {
      const forwarded = { method: incoming.method, path: incoming.url, headers: this.headersOf(incoming) };
      const relay = plainRequest(this.upstream, forwarded, (response) =>
        response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
      );
      incoming.pipe(relay.on('error', () => outgoing.destroy()));
    }).on('upgrade', (incoming, socket) => {
      const relay = connect(Number(new URL(this.upstream).port), '127.0.0.1');
      const headers = Object.entries(this.headersOf(incoming)).map(([name, value]) => `${name}: ${value}`);
      relay.write([`GET ${incoming.url} HTTP/1.1`, ...headers, '', ''].join('\r\n'));
      relay.on('error', () => socket.destroy()).pipe(socket);
      socket.on('error', () => relay.destroy()).pipe(relay);
    });
  }

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `https://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** A client that checks the certificate. It posts when there is a body. */
  async send(route, body?, headers = {}) {
    const call = request(new URL(route, this.url), {
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...headers },
      ca: this.certificate,
      servername: 'localhost',
    }).end(body && JSON.stringify(body));
    const [response] = await once(call, 'response');
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  }

  private headersOf({ headers, socket }) {
    const hops = [headers['x-forwarded-for'], socket.remoteAddress].filter(Boolean);
    const host = this.rewritesHost ? new URL(this.upstream).host : headers.host;
    return { ...headers, host, 'x-forwarded-for': hops.join(', '), 'x-forwarded-proto': 'https' };
  }
}
