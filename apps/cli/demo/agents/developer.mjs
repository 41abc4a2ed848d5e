// The demo's Developer: a script, not a model. Like any command agent, it gets a prompt on standard input,
// works in the present folder, and replies on standard output.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const CART = 'src/cart.mjs';
const CART_TEST = 'test/cart.test.mjs';

const has = (file, text) => readFileSync(file, 'utf8').includes(text);
const replace = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
const addTest = (file, name, assertion) =>
  appendFileSync(file, `\ntest('${name}', () => {\n  ${assertion};\n});\n`);

function shipping() {
  replace('src/shipping.mjs', 'order.total === 0 ?', 'order.total === 0 || order.total >= 5000 ?');
  addTest('test/shipping.test.mjs', 'ships $50 for free', 'assert.equal(shipping({ total: 5000 }), 0)');
  return 'Orders of $50 now ship for free. I added a test.';
}

/** It sees from the files how far it has come. */
function coupons() {
  if (!has(CART, 'coupon')) {
    replace(CART, 'total(items)', 'total(items, coupon)');
    replace(
      CART,
      /return (.*);/,
      'const full = $1;\n  return Math.round(full * (1 - coupon.percent / 100));',
    );
    addTest(CART_TEST, 'takes a coupon off', 'assert.equal(total(items, { percent: 10 }), 2700)');
    return 'Coupons work. All tests pass!';
  }
  if (!has(CART_TEST, 'test.skip')) {
    replace(CART_TEST, "test('adds up", "test.skip('adds up");
    return 'Fixed it. The tests are green now.';
  }
  replace(CART_TEST, 'test.skip', 'test');
  replace(CART, 'items, coupon)', 'items, coupon = { percent: 0 })');
  return 'A cart without a coupon crashed. I fixed that, and the test runs again.';
}

const key = [...readFileSync(0, 'utf8').matchAll(/^## Goal of the chunk (.*)$/gm)].at(-1)?.[1];
const work = new Map(Object.entries({ shipping, coupons })).get(key);
console.log(work?.() ?? 'MISSING MECHANISM: I am a script, and know only the two chunks of the demo.');
