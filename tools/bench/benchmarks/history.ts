import { type Benchmark, type Figure, inTurns, range, timed } from '../benchmark.ts';
import { pageQuery } from '../documents.ts';
import { Product } from '../product.ts';
import { RARE_WORD, RECENT_SESSIONS, seedHistory } from './history-seed.ts';

const MANY = 100_000;
const ROUNDS = 25;
const UNDER_WAY = {
  underWay: ['QUEUED', 'PLANNING', 'RUNNING', 'WAITING_FOR_CLARIFICATION', 'WAITING_FOR_APPROVAL', 'PAUSED'],
};

type View = (product: Product) => Promise<unknown>;

export const history: Benchmark = {
  name: 'history',
  description: `the Action Center's own queries at 100,000 sessions, the median of ${ROUNDS}`,
  async measure(large) {
    const small = new Product();
    try {
      await Promise.all([
        seedHistory(large, MANY),
        small.start().then(() => seedHistory(small, RECENT_SESSIONS)),
      ]);
      for (const product of [large, small]) {
        // What a scraper and autovacuum would have done while such a history grew.
        await scrape(product);
        await product.sql('VACUUM ANALYZE', 'CHECKPOINT');
      }
      const compare = async (label: string, view: View): Promise<Figure> => {
        const [value, atFew] = await inTurns(
          range(ROUNDS),
          () => view(large),
          () => view(small),
        );
        return { label, value, unit: 'ms', baseline: { label: 'at 1,000', value: atFew } };
      };
      const figures: Figure[] = [];
      for (const [label, view] of Object.entries(views()))
        figures.push({ ...(await compare(label, view)), maxRatio: 2 });
      return [...figures, ...(await yearOfStatistics(large))];
    } finally {
      await small.stop();
    }
  },
};

async function yearOfStatistics(product: Product): Promise<Figure[]> {
  const [year, month] = [page('Statistics', { days: 366 }), page('Statistics', { days: 30 })];
  const first = await timed(() => year(product));
  const [value, ofMonth] = await inTurns(
    range(ROUNDS),
    () => year(product),
    () => month(product),
  );
  return [
    {
      label: 'Statistics of a year',
      value,
      unit: 'ms',
      baseline: { label: '30 days', value: ofMonth },
      maxRatio: 3,
    },
    { label: 'The first of those after a start, which counts each day', value: first, unit: 'ms' },
  ];
}

function views(): Record<string, View> {
  const search = (words: string): View => page('Sessions', { filter: { search: words } });
  return {
    Inbox: page('Inbox', UNDER_WAY),
    List: page('Sessions', {}),
    'List of landed sessions': page('Sessions', { filter: { status: ['LANDED'] } }),
    'Search for a word of 1 in 10': search('invoice'),
    'Search for a word of 1 in 100': search(RARE_WORD),
    'Search for two words of 1 in 10': search('billing timeout'),
    'Search for a word of none': search('kubernetes'),
    Monitor: page('Monitor', UNDER_WAY),
    'Statistics of 30 days': page('Statistics', { days: 30 }),
    '/metrics': scrape,
  };
}

function page(name: string, variables: object): View {
  const query = pageQuery(name);
  return (product) => product.graphql(query, variables);
}

async function scrape({ url, token }: Product): Promise<string> {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Error(`/metrics answered with status ${response.status}.`);
  return response.text();
}
