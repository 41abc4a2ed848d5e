import { type AddressInfo, createServer } from 'node:net';

/** Listens for a moment and returns the port, which the system picks when it is 0. Rejects as `listen` does. */
export function probePort(host: string, port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', reject).listen(port, host, () => {
      const address = server.address() as AddressInfo;
      server.close(() => {
        resolve(address.port);
      });
    });
  });
}
