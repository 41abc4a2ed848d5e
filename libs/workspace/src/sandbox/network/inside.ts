/**
 * Runs inside before the command. It listens on the given ports of the new loopback, hands each listener to the
 * server, and ends once the server lets go. So no process has to carry the traffic, and no socket file is shared.
 */
export const OPEN_DOORS = `
const net = process.getBuiltinModule('node:net');
const listen = (port) => new Promise((done) => {
  const server = net.createServer().on('error', done);
  server.listen(port, '127.0.0.1', () => process.send(port, server, done));
});
process.on('disconnect', () => process.exit(0));
Promise.all(process.argv.slice(1).map(Number).map(listen)).then(() => process.send('ready'));`;

/**
 * Runs beside a command that serves, and leads the server's connections in. It keeps one spare connection to the
 * server, which names a port on it, and gets one byte back once that port has answered.
 */
export const RELAY = `
const net = process.getBuiltinModule('node:net');
(function offer() {
  const outer = net.connect({ port: +process.argv[1], host: '127.0.0.1', allowHalfOpen: true });
  outer.on('error', () => {}).once('data', (port) => {
    offer();
    const inner = net.connect({ port: port.readUInt16BE(), host: 'localhost', allowHalfOpen: true }, () => {
      outer.write('+');
      outer.pipe(inner).pipe(outer);
    });
    inner.on('error', () => outer.destroy());
    outer.on('close', () => inner.end());
  });
})();`;
