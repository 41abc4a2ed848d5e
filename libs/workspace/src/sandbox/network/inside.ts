import { existsSync } from 'node:fs';

/**
 * Runs inside before the command. It listens on the given ports of the new loopback, hands each listener to the
 * server, and ends once the server lets go. So no process has to carry the traffic, and no socket file is shared.
 */
export interface Doorman {
  readonly program: string;
  readonly script: string;
}

const PERL = '/usr/bin/perl';
const SENDMSG: Partial<Record<NodeJS.Architecture, number>> = { x64: 46, arm64: 211 };

const IN_NODE = `
const net = process.getBuiltinModule('node:net');
const listen = (port) => new Promise((done) => {
  const server = net.createServer().on('error', done);
  server.listen(port, '127.0.0.1', () => process.send(port, server, done));
});
process.on('disconnect', () => process.exit(0));
Promise.all(process.argv.slice(1).map(Number).map(listen)).then(() => process.send('ready'));`;

/** The same messages as `process.send` makes. Perl has no sendmsg, so the structures are packed by hand. */
const inPerl = (sendmsg: number): string => String.raw`
my ($INET, $NONBLOCKING_STREAM, $SOL_SOCKET, $SCM_RIGHTS) = (2, 2049, 1, 1);
open my $channel, '+<&=', 3 or die $!;
for my $port (@ARGV) {
  socket my $door, $INET, $NONBLOCKING_STREAM, 0 or die $!;
  bind($door, pack 'S n C4 x8', $INET, $port, 127, 0, 0, 1) && listen($door, 511) or next;
  my $text = qq({"cmd":"NODE_HANDLE","type":"net.Server","msg":$port}\n);
  my $iovec = pack 'P Q', $text, length $text;
  my $cmsghdr = pack 'Q i i i x4', 20, $SOL_SOCKET, $SCM_RIGHTS, fileno $door;
  my $msghdr = pack 'x16 P Q P Q x8', $iovec, 1, $cmsghdr, length $cmsghdr;
  syscall(${sendmsg}, 3, $msghdr, 0) > 0 or die $!;
  sysread $channel, my $acknowledgement, 99;
}
syswrite $channel, qq("ready"\n);
1 while sysread $channel, my $rest, 99;`;

/** The quickest first. Every command waits for one, and Node takes fifty times as long as Perl to start. */
export function doormen(): Doorman[] {
  const sendmsg = SENDMSG[process.arch];
  const quick = sendmsg !== undefined && existsSync(PERL) ? [{ program: PERL, script: inPerl(sendmsg) }] : [];
  return [...quick, { program: process.execPath, script: IN_NODE }];
}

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
