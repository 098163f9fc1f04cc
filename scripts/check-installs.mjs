// Installs Casetrace as users do, outside the checkout, and uses it. Run `npm run package` first.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { unzipSync } from 'fflate';

const MAX_VSIX_BYTES = 2 * 1024 * 1024;

const root = join(import.meta.dirname, '..');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'casetrace-installs-'));

async function installAndUse(name, source) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
  await execa('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source], { cwd });

  const casetrace = async (...args) => (await execa(join(cwd, 'node_modules/.bin/casetrace'), args, { cwd })).stdout;
  assert.equal(await casetrace('--version'), manifest.version);
  await casetrace('init');
  const { summary } = JSON.parse(await casetrace('run', '--json'));
  assert.ok(summary.total > 0 && summary.pass === summary.total, `The starter gave ${JSON.stringify(summary)}.`);
  // The HTML report is the one thing that needs the panel's bundle.
  await casetrace('report', 'latest', '--html', 'report.html');
  assert.match(readFileSync(join(cwd, 'report.html'), 'utf8'), /<script/);
}

/** The files that the manifest points at. */
function pathsIn(value) {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(pathsIn);
  return /^[\w./-]+\.(js|mjs|json|md|png|svg)$/.test(value) ? [value.replace(/^\.\//, '')] : [];
}

const CHECKS = {
  async 'the npm tarball gives a working casetrace'() {
    await execa('npm', ['pack', '--pack-destination', scratch], { cwd: root });
    await installAndUse('tarball', join(scratch, `${manifest.name}-${manifest.version}.tgz`));
  },

  async 'a git URL of the last commit gives a working casetrace'() {
    const { stdout: commit } = await execa('git', ['rev-parse', 'HEAD'], { cwd: root });
    await installAndUse('git', `git+${pathToFileURL(root)}#${commit}`);
  },

  'the VSIX is under 2 MiB, and holds every file that its manifest names and the licences of what it bundles'() {
    const bytes = readFileSync(join(root, 'casetrace.vsix'));
    assert.ok(bytes.length < MAX_VSIX_BYTES, `It has ${bytes.length} bytes.`);
    const shipped = unzipSync(bytes);
    const { languages, grammars, viewsContainers, views, walkthroughs, commands, snippets } = manifest.contributes;
    const named = [languages.map(({ configuration, icon }) => [configuration, icon]), grammars, viewsContainers, views];
    const paths = pathsIn([manifest.main, manifest.icon, manifest.bin, named, walkthroughs, commands, snippets]);
    const missing = paths.filter((path) => !(`extension/${path}` in shipped));
    assert.deepEqual(missing, []);
    const notices = new TextDecoder().decode(shipped['extension/dist/third-party-notices.txt']);
    for (const name of ['yaml', 'preact', '@vscode/codicons']) assert.ok(notices.includes(`\n${name} `), name);
  },
};

let failed = 0;
for (const [title, check] of Object.entries(CHECKS)) {
  try {
    await check();
    console.log(`✓ ${title}`);
  } catch (error) {
    failed++;
    console.log(`✗ ${title}\n${error.message}`);
  }
}
rmSync(scratch, { recursive: true, force: true });
console.log(`${Object.keys(CHECKS).length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
