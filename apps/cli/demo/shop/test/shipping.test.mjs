import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shipping } from '../src/shipping.mjs';

test('charges for shipping a small order', () => {
  assert.equal(shipping({ total: 4999 }), 495);
});
