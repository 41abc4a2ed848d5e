// Preloaded into server-everything, which would listen on every interface. It prints the free port that it got.
import { Server } from 'node:net';
import process from 'node:process';

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => process.stdout.write(`port ${this.address().port}\n`));
};
