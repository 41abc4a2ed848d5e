import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.mjs';

const items = [
  { price: 1200, quantity: 2 },
  { price: 600, quantity: 1 },
];

test('adds up a cart', () => {
  assert.equal(total(items), 3000);
});
