import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, median, range, timed } from '../benchmark.ts';
import { cloneOf } from '../github.ts';
import type { Product } from '../product.ts';

const REVISION = 'a3714473feb3d2908add734d340e7755fd85e0a3';
const ROUNDS = 3;
/** So that what one side leaves to the background does not slow the other. */
const PAUSE_MS = 2000;

export const express: Benchmark = {
  name: 'express',
  description: `a change with a test to expressjs/express, until it is on the branch; the median of ${ROUNDS}`,
  async measure(product) {
    // Both sides find npm's cache filled.
    shell(product, checkOut(product), 'npm install');
    const [byHand, first, later]: [number[], number[], number[]] = [[], [], []];
    for (const round of range(ROUNDS)) {
      const [own, project] = [checkOut(product), checkOut(product)];
      byHand.push(await afterPause(() => landByHand(product, own, change(`created${round}`))));
      first.push(await afterPause(() => product.execAndLand(project, change(`created${round}`))));
      later.push(await afterPause(() => product.execAndLand(project, change(`made${round}`))));
    }
    const shared = { unit: 'ms', baseline: { label: 'a worktree by hand', value: median(byHand) } };
    return [
      { ...shared, label: 'A later session', value: median(later), maxRatio: 0.8 },
      { ...shared, label: "A project's first session", value: median(first), maxRatio: 1.3 },
    ];
  },
};

/** A script that adds a method to the response, and a file with its test. */
function change(method: string): string {
  return `
cat >> lib/response.js <<'END'

res.${method} = function ${method}(url) {
  return this.status(201).location(url).end();
};
END
cat > test/res.${method}.js <<'END'
'use strict'

var assert = require('node:assert')
var express = require('..')
var request = require('supertest')

describe('res.${method}(url)', function () {
  it('should answer 201 with the location', async function () {
    var app = express()

    app.use(function (req, res) {
      res.${method}('/users/1')
    })

    var response = await request(app).get('/')
    assert.strictEqual(response.status, 201)
    assert.strictEqual(response.headers.location, '/users/1')
  })
})
END`;
}

function landByHand(product: Product, repository: string, script: string): void {
  const worktree = `${repository}-change`;
  product.git(repository, 'worktree', 'add', '--quiet', '-b', 'change', worktree);
  shell(
    product,
    worktree,
    `npm install\n${script}\nnpm run lint\nnpm test\ngit add -A\ngit commit -m Change`,
  );
  product.git(repository, 'merge', '--quiet', 'change');
}

function checkOut(product: Product): string {
  const cwd = mkdtempSync(path.join(product.folder, 'express-'));
  product.initialise(cwd);
  product.git(cwd, 'pull', '--quiet', cloneOf('expressjs/express'), REVISION);
  return cwd;
}

function shell({ env }: Product, cwd: string, script: string): void {
  execFileSync('sh', ['-ec', script], { cwd, env, stdio: 'pipe' });
}

async function afterPause(work: () => void): Promise<number> {
  await sleep(PAUSE_MS);
  return timed(work);
}
