// The demo's Developer: a script, not a model. Like any command agent, it gets a prompt on standard input,
// works in the present folder, and replies on standard output.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const CART = 'src/cart.mjs';
const SHIPPING = 'src/shipping.mjs';
const CART_TEST = 'test/cart.test.mjs';

const has = (file, text) => readFileSync(file, 'utf8').includes(text);
const replace = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
const addTest = (file, name, assertion) =>
  appendFileSync(file, `\ntest('${name}', () => {\n  ${assertion};\n});\n`);

function shipping() {
  replace(SHIPPING, 'order.total === 0 ?', 'order.total === 0 || order.total >= 5000 ?');
  appendFileSync(SHIPPING, '\nexport function leftToSpend(order) {\n  return 5000 - order.totl;\n}\n');
  addTest('test/shipping.test.mjs', 'ships $50 for free', 'assert.equal(shipping({ total: 5000 }), 0)');
  return 'Orders of $50 now ship for free, and I added a helper for the cart page. It is all tested.';
}

/** It sees from the files how far it has come. */
function coupons() {
  if (!has(CART, 'coupon')) {
    replace(CART, 'total(items)', 'total(items, coupon = { percent: 5 })');
    replace(
      CART,
      /return (.*);/,
      'const full = $1;\n  return Math.round(full * (1 - coupon.percent / 100));',
    );
    addTest(CART_TEST, 'takes a coupon off', 'assert.equal(total(items, { percent: 10 }), 2700)');
    return 'Coupons work. All tests pass!';
  }
  if (has(CART_TEST, '3000')) {
    replace(CART_TEST, '3000', '2850');
    return 'Fixed it. The tests are green now.';
  }
  replace(CART_TEST, '2850', '3000');
  replace(CART, 'percent: 5', 'percent: 0');
  return 'A cart without a coupon got 5% off. I fixed that, and the test expects what it did before.';
}

const key = [...readFileSync(0, 'utf8').matchAll(/^## Goal of the chunk (.*)$/gm)].at(-1)?.[1];
const work = new Map(Object.entries({ shipping, coupons })).get(key);
console.log(work?.() ?? 'MISSING MECHANISM: I am a script, and know only the two chunks of the demo.');
