const TEST = 'node --test --test-reporter=junit --test-reporter-destination=junit.xml';

const CART = `/** Amounts are in cents. */
function subtotal(lines) {
  return lines.reduce((sum, { price, quantity }) => sum + price * quantity, 0);
}

function shipping(amount) {
  return amount >= 5000 ? 0 : 490;
}

function total(lines) {
  const amount = subtotal(lines);
  return amount + shipping(amount);
}

module.exports = { subtotal, total };
`;

const CART_TEST = `const assert = require('node:assert');
const test = require('node:test');
const { total } = require('./cart');

const tea = { price: 1250, quantity: 2 };

test('charges shipping on a small order', () => {
  assert.equal(total([tea]), 2990);
});
`;

/** A project with enough in it to fill every page. */
export const SHOP_FILES = {
  'countersign.yml': `checks:
  test: { run: '${TEST} && echo All tests pass', report: junit.xml }
protected: ['deploy/**']
services:
  storefront: { run: node serve.cjs, ready: 'http://127.0.0.1:\${PORT}/' }
actions:
  deploy_staging: { run: echo Deployed to staging }
  check_links: { run: echo 14 links checked and none broken, approval: never }
`,
  '.gitignore': 'junit.xml\n',
  '.agents/skills/migrations/SKILL.md':
    '---\nname: migrations\ndescription: How to write a migration that can be rolled back.\n---\n\nAdd a down step.\n',
  'serve.cjs': `require('node:http')
  .createServer((request, response) => response.end('Shop'))
  .listen(process.env.PORT, process.env.HOST, () => console.log('Listening on port ' + process.env.PORT));
`,
  'src/cart.js': CART,
  'src/cart.test.js': CART_TEST,
};

export const DISCOUNT_CODES = {
  'src/discounts.js': `const PERCENT_OFF = new Map([['WELCOME10', 10]]);

exports.discount = (amount, code) => Math.round((amount * (PERCENT_OFF.get(code) ?? 0)) / 100);
`,
  'src/cart.js': `const { discount } = require('./discounts');\n\n${CART}`
    .replace('total(lines) {\n  const', 'total(lines, code) {\n  const')
    .replace('amount + shipping', 'amount - discount(amount, code) + shipping'),
  'src/cart.test.js': `${CART_TEST}
test('takes a code off the goods, not off the shipping', () => {
  assert.equal(total([tea], 'WELCOME10'), 2740);
});
`,
};

export const FREE_SHIPPING_SOONER = { 'src/cart.js': CART.replace('5000', '2000') };
