import { FieldEdit } from './field-edit';

const BEGAN = { title: 'Export', maxAttempts: 3, budget: { tokens: null, time: null } };

it('keeps both edits when they change different fields', () => {
  const latest = { ...BEGAN, maxAttempts: 5, budget: { tokens: 100, time: null } };
  const mine = { ...BEGAN, title: 'CSV', budget: { tokens: null, time: '2h' } };
  expect(new FieldEdit(BEGAN).onto(latest, mine)).toEqual({
    title: 'CSV',
    maxAttempts: 5,
    budget: { tokens: 100, time: '2h' },
  });
});

it('shows a newer value of the same field before it replaces it, each time that there is one', () => {
  const edit = new FieldEdit(BEGAN);
  const mine = { ...BEGAN, maxAttempts: 9 };
  expect(() => edit.onto({ ...BEGAN, maxAttempts: 5 }, mine)).toThrow('Its number of attempts is now “5”');
  expect(() => edit.onto({ ...BEGAN, maxAttempts: 6 }, mine)).toThrow('“6”');
  expect(edit.onto({ ...BEGAN, maxAttempts: 6 }, mine)).toEqual(mine);
});
