import { type ProjectConfig, stoppingAtFirstFailure } from '@countersign/core';
import type { CommandOptions } from '../commands';
import { probePort } from '../host/ports';

export type ServiceDefinition = ProjectConfig['services'][number];

/** On a loopback of its own, any port is free. */
const FIRST_PORT = 61_500;
const STARTS_POSTGRES = /(?:postgres|pg_ctl)"?\s[^\n]*-D/;

/**
 * Ends with 0 once the service answers, and with 1 when it has failed or its time is up. PostgreSQL opens its port
 * a moment early, and until then answers a greeting with the code 57P03.
 */
const AWAIT_READY = `
const [port, ready, withinMs, log, isAnyPort] = process.argv.slice(1);
const fs = require('node:fs');
const GREETING = Buffer.from('00000017000300007573657200706f7374677265730000', 'hex');
const portsOpen = () => ['tcp', 'tcp6'].flatMap((name) =>
  (fs.existsSync('/proc/net/' + name) && fs.readFileSync('/proc/net/' + name, 'latin1').match(/\\S+ \\S+ 0A /g)) || []);
if (!port) { console.log(portsOpen().length); process.exit(0); }
const answers = () => ready.startsWith('http')
  ? fetch(ready, { redirect: 'manual' }).then(({ status }) => status < 400)
  : new Promise((done) => {
    const socket = require('node:net').connect(+port, 'localhost', () => ready === 'tcp' ? done(true) : socket.write(GREETING));
    socket.on('error', () => done(false)).on('close', () => done(false)).on('data', (reply) => done(!reply.includes('57P03')));
  });
setTimeout(() => { fs.appendFileSync(log, 'It was not ready in time. Have it listen on $PORT, or raise its timeout.\\n'); process.exit(1); }, +withinMs);
(async function poll() {
  if (fs.existsSync(log + '.failed')) process.exit(1);
  if (await answers().catch(() => false) || (isAnyPort && portsOpen().length > +isAnyPort)) process.exit(0);
  setTimeout(poll, 50);
})();`;

/** Takes seven arguments for each service, and then the command. They share its sandbox, and so end with it. */
const START_ALL = `
_node=$1 _await=$2; shift 2
ask() { (cd / && exec /usr/bin/env -i "$_node" -e "$_await" "$@"); }
while [ "$1" = service ]; do
  _log=$(mktemp) _open=
  [ -z "$7" ] || _open=$(ask)
  (PORT=$4 HOST=127.0.0.1 /bin/sh -c "$3" || echo $? >"$_log.failed") </dev/null >>"$_log" 2>&1 &
  ask "$4" "$5" "$6" "$_log" "$_open" || {
    echo "The service $2 did not start. The end of its log:" >&2; tail -n 40 "$_log" >&2
    exit "$(cat "$_log.failed" 2>/dev/null || echo 1)"
  }
  shift 7
done
exec "$@"`;

/** A command that first starts services, and finds the port of `db` in DB_PORT. With one service, also in PORT. */
export async function withServices(
  options: CommandOptions,
  services: readonly ServiceDefinition[],
): Promise<CommandOptions> {
  if (services.length === 0) return options;
  const { command, sandbox } = options;
  const words: string[] = [];
  const ports: Record<string, string> = {};
  for (const [index, { name, command: script, ready, readyWithinMs }] of services.entries()) {
    const port = String(sandbox?.hasOwnLoopback ? FIRST_PORT + index : await probePort('127.0.0.1', 0));
    ports[`${name.toUpperCase().replace(/\W/g, '_')}_PORT`] = port;
    if (services.length === 1 && !sandbox?.policy.variables['PORT']) ports['PORT'] = port;
    // One that is not told its port may take its usual one.
    const takesAnyPort = sandbox?.hasOwnLoopback && (ready ?? 'tcp') === 'tcp' && !script.includes('PORT');
    const onTcp = !takesAnyPort && STARTS_POSTGRES.test(script) ? 'postgres' : 'tcp';
    const url = ready === null || ready === 'tcp' ? onTcp : ready.replaceAll('${PORT}', port);
    words.push(
      'service',
      name,
      stoppingAtFirstFailure(script),
      port,
      url,
      `${readyWithinMs}`,
      takesAnyPort ? 'any' : '',
    );
  }
  const argv = typeof command === 'string' ? ['/bin/sh', '-c', stoppingAtFirstFailure(command)] : command;
  return {
    ...options,
    env: { ...ports, ...options.env },
    sandbox: sandbox?.with({ isNeverRoot: true }),
    command: ['/bin/sh', '-c', START_ALL, 'services', process.execPath, AWAIT_READY, ...words, ...argv],
  };
}
