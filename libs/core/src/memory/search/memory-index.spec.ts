import fc from 'fast-check';
import { revivedBy, supersederOf } from '../conflicts';
import { MEMORY_SCOPES, MEMORY_SOURCES, NO_PROJECT } from '../memory';
import { ADMIN, BLOG, found, indexOf, memory, NOW, SHOP } from '../testing/memories';
import { quantise } from './vectors';

describe('finding words', () => {
  const cases = [
    ['数据库迁移失败', '迁移'],
    ['C++', 'C++'],
    ['C#', 'Do we write c#?'],
    ['Plain C', 'c'],
    ['parseHttpHeader', 'http header'],
    ['read_XMLFile', 'xml'],
    ['max retry count', 'MAX_RETRY_COUNT'],
    ['Lives in src/billing/invoice.ts', 'invoices'],
    ['Migrations are reversible', 'How should I migrate?'],
    ['Public APIs', 'api'],
    ['猫が好きです', '猫は？'],
    ['データベースの設定', 'データベース'],
    ['테스트를 실행하세요', '테스트'],
    ['ฐานข้อมูลล้มเหลว', 'ข้อมูล'],
    ['Сборка падает', 'СБОРКА'],
    ['डेटाबेस धीमा', 'डेटाबेस'],
    ['Café', 'cafe'],
    ['用pnpm安装', 'pnpm'],
    ['constructor', 'constructor'],
  ];
  const index = indexOf(memory('移动 the others'), ...cases.map(([text]) => memory(text)));

  it.each(cases)('finds %s, and only that, by %s', (text, query) => {
    expect(found(index, query)).toEqual([text]);
  });

  it('finds a word at each stage of typing it', () => {
    const texts = indexOf(memory('Migrations are reversible'), memory('Deployments need a ticket'));
    const search = (text) =>
      texts.search({ text, unfinished: true, place: 'everywhere', limit: 5, now: NOW }).length;
    for (const word of ['migrations', 'reversible', 'deployments'])
      expect([...word].map((_, last) => search(word.slice(0, last + 1)))).toEqual([...word].map(() => 1));
    expect(search('migr ')).toBe(0);
  });

  it('finds nothing by stop words or signs', () => {
    expect(found(index, 'what is the ?!')).toEqual([]);
  });
});

describe('ranking', () => {
  it('scores by BM25', () => {
    const [hit] = indexOf(memory('red red fox'), memory('dog')).search({
      text: 'red',
      place: SHOP,
      limit: 1,
      now: NOW,
    });
    expect(hit.score).toBeCloseTo((Math.log(2) * 2 * 2.2) / (2 + 1.2 * (0.25 + (0.75 * 3) / 2)), 10);
  });

  it('breaks ties by confidence, then by recency', () => {
    const index = indexOf(memory('lint one'), memory('lint two'), memory('lint six', { confidence: 0.5 }));
    expect(found(index, 'lint')).toEqual(['lint two', 'lint one', 'lint six']);
  });

  it('filters before it takes the best', () => {
    const index = indexOf(
      memory('deploy with far more words', {
        domain: 'Ops',
        scope: 'DOMAIN',
        source: 'IMPORTED',
        confidence: 1,
      }),
      memory('deploy'),
    );
    for (const filter of [
      { domain: 'ops' },
      { scopes: ['DOMAIN'] },
      { sources: ['IMPORTED'] },
      { minConfidence: 1 },
    ]) {
      expect(found(index, 'deploy', { ...filter, limit: 1 })).toEqual(['deploy with far more words']);
    }
  });

  it('fuses meaning with words, within one model and the same filters', () => {
    const at = (vector, model = 'm') => ({ model, vector: quantise(vector) });
    const index = indexOf(
      memory('automobile', { embedding: at([1, 0]) }),
      memory('car engine', { embedding: at([0.9, 0.1]) }),
      memory('banana', { embedding: at([0, 1]) }),
      memory('other model', { embedding: at([1, 0], 'old') }),
      memory('other project', { ...BLOG, embedding: at([1, 0]) }),
    );
    expect(found(index, 'car', { embedding: at([1, 0]) })).toEqual(['car engine', 'automobile']);
  });
});

describe('conflicts', () => {
  const rival = (text, traits = {}) => memory(`indent ${text}`, { conflictGroup: 'indent', ...traits });

  it('leaves only C live after A, then B that expires, then C', () => {
    const index = indexOf(rival('A'), rival('B', { validUntil: NOW }), rival('C'));
    expect(found(index, 'indent')).toEqual(['indent C']);
  });

  it('keeps an explicit fact live against a newer inferred one', () => {
    expect(found(indexOf(rival('tabs'), rival('spaces', { source: 'INFERRED' })), 'indent')).toEqual([
      'indent tabs',
    ]);
  });

  it("lets a project's fact beat the user's in that project only", () => {
    const index = indexOf(
      rival('spaces'),
      rival('tabs', { ...NO_PROJECT, scope: 'USER', sourcePriority: 9 }),
    );
    expect(found(index, 'indent')).toEqual(['indent spaces']);
    expect(found(index, 'indent', { place: ADMIN })).toEqual(['indent tabs']);
  });

  it('heals a chain', () => {
    const [a, b, c] = [rival('A'), rival('B'), rival('C')];
    expect(supersederOf(a.id, [a, b, c], SHOP, NOW)).toBe(b);
    expect(supersederOf(a.id, [a, c], SHOP, NOW)).toBe(c);
    expect(revivedBy([b], [a, c], NOW)).toEqual([]);
    expect(revivedBy([c], [a, b], NOW)).toEqual([b]);
  });
});

it('agrees with a simple model, and with a new index, after any remembering, expiring and deleting', () => {
  const WORDS = ['red', 'green', 'blue', 'fox'];
  const id = fc.integer({ min: 0, max: 11 }).map(String);
  const step = fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({
        id,
        words: fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 4 }),
        place: fc.constantFrom(SHOP, ADMIN, BLOG),
        scope: fc.constantFrom(...MEMORY_SCOPES),
        source: fc.constantFrom(...MEMORY_SOURCES),
        sourcePriority: fc.nat(1),
        conflictGroup: fc.constantFrom(null, 'x', 'y'),
        life: fc.option(fc.nat(3)),
      }),
    },
    fc.record({ forget: id }),
    fc.constant({ wait: true }),
  );
  const rank = (one) =>
    [
      'USER REPOSITORY PROJECT DOMAIN SKILL EXECUTION'.split(' ').indexOf(one.scope),
      one.sourcePriority,
      'INFERRED OBSERVED IMPORTED EXPLICIT'.split(' ').indexOf(one.source),
      String(one.position).padStart(9, '0'),
    ].join();

  const property = fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
    const index = indexOf();
    const model = new Map();
    let time = 0;
    for (const { forget, wait, words, place, life, ...traits } of steps) {
      if (wait) time += 1;
      else if (forget) {
        model.delete(forget);
        index.remove(forget);
      } else {
        const validUntil = life === null ? null : new Date(time + life);
        model.set(traits.id, memory(words.join(' '), { ...traits, ...place, validUntil }));
        index.put([model.get(traits.id)]);
      }
    }
    for (const place of [SHOP, ADMIN, BLOG, NO_PROJECT]) {
      const here = [...model.values()]
        .filter((one) => one.validUntil === null || +one.validUntil > time)
        .filter(
          (one) =>
            one.scope === 'USER' ||
            one.projectId === place.projectId ||
            (one.scope === 'REPOSITORY' && one.repositoryId === place.repositoryId),
        );
      const live = here.filter(
        (one) =>
          !one.conflictGroup ||
          !here.some((other) => other.conflictGroup === one.conflictGroup && rank(other) > rank(one)),
      );
      const query = { text: 'red fox', place, limit: 50, now: new Date(time) };
      const hits = index.search(query);
      expect(hits.map((hit) => hit.memory.id).sort()).toEqual(
        live
          .filter((one) => /red|fox/.test(one.text))
          .map((one) => one.id)
          .sort(),
      );
      expect(hits).toEqual(indexOf(...model.values()).search(query));
      expect(index.search({ ...query, limit: 2 })).toEqual(hits.slice(0, 2));
    }
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
