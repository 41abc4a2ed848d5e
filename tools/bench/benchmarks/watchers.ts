import { setTimeout as sleep } from 'node:timers/promises';
import { io, type Socket } from 'socket.io-client';
import { type Benchmark, percentile, range } from '../benchmark.ts';
import { pageQuery } from '../documents.ts';
import type { Product } from '../product.ts';

const WATCHERS = 200;
const ROUNDS = 40;
const WARM_UP_ROUNDS = 5;
const PAUSE_MS = 50;

interface SessionPage {
  session: { diff: { additions: number } };
}

export const watchers: Benchmark = {
  name: 'watchers',
  description: `from sending an edit until a watcher has the session's page with it, the 95th percentile of ${ROUNDS} edits`,
  async measure(product) {
    const { id: projectId } = await product.addProject({ 'README.md': '# Benchmark\n' });
    const value = await delayOf(product, projectId, WATCHERS);
    const baseline = { label: '1 watcher', value: await delayOf(product, projectId, 1) };
    return [{ label: '200 watchers', value, unit: 'ms', baseline, maxRatio: 5 }];
  },
};

/** Each watcher has a socket and makes its own requests, as a browser does. */
async function delayOf(product: Product, projectId: string, count: number): Promise<number> {
  const id = await product.startSession(projectId);
  const query = pageQuery('SessionPage');
  const sockets = range(count).map(() =>
    io(product.url, { transports: ['websocket'], forceNew: true, auth: { token: product.token } }),
  );
  const refreshed = async (socket: Socket, lines: number): Promise<number> => {
    await new Promise((resolve) => socket.once('invalidate', resolve));
    const { session } = await product.graphql<SessionPage>(query, { id });
    if (session.diff.additions !== lines) throw new Error('A watcher was given a stale page.');
    return performance.now();
  };
  try {
    await Promise.all(sockets.map((socket) => socket.emitWithAck('watch', { kind: 'session', id })));
    const delays: number[] = [];
    for (const round of range(WARM_UP_ROUNDS + ROUNDS)) {
      await sleep(PAUSE_MS);
      const pages = Promise.all(sockets.map((socket) => refreshed(socket, round + 1)));
      const sentAt = performance.now();
      const change = { type: 'APPEND', path: `${id}.txt`, content: `Line ${round}\n` };
      const [times] = await Promise.all([pages, product.applyChange(id, change)]);
      if (round >= WARM_UP_ROUNDS) delays.push(...times.map((time) => time - sentAt));
    }
    return percentile(delays, 0.95);
  } finally {
    for (const socket of sockets) socket.close();
  }
}
