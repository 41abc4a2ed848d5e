/** A project with a dev server that reads its page once, and so never reloads. */
export const SITE = {
  'countersign.yml': `
services:
  web: { run: '"${process.execPath}" server.cjs', ready: 'http://127.0.0.1:\${PORT}/' }
  broken: { run: 'echo no such script; exit 3' }
`,
  'server.cjs': `
const page = require('node:fs').readFileSync('index.html');
require('node:http')
  .createServer((request, response) => response.setHeader('content-type', 'text/html').end(page))
  .listen(process.env.PORT, process.env.HOST, () => console.log('listening'));
`,
  'index.html': '<body style="background: rgb(255, 0, 0)"><h1>Shop</h1>',
};
