import { toRequest } from './request';

const TWO = '# Both\nquery Read { a }\nfragment F on T { b }\nmutation Write { c }\n';

it.each([
  [0, 'Read'],
  [TWO.indexOf('{ b }'), 'Read'],
  [TWO.indexOf('mutation'), 'Write'],
  [TWO.length, 'Write'],
])('with the cursor at %d, runs %s', (cursor, name) => {
  expect(toRequest(TWO, '', cursor).operationName).toBe(name);
});

it('leaves a broken query to the server', () => {
  expect(toRequest('{ a', ' {"id": 1} ', 0)).toEqual({ query: '{ a', variables: { id: 1 } });
});

it.each(['{id: 1}', '[]', 'null', '7'])('refuses %s as variables', (variables) => {
  expect(() => toRequest('{ a }', variables, 0)).toThrow('as a JSON object');
});
