// What `npm start` does once the VSIX is built: runs the offline example, then opens it in an editor.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';

const DESKTOP_EDITORS = ['code', 'code-insiders', 'cursor', 'windsurf', 'codium'];

const root = join(import.meta.dirname, '..');
const vsix = join(root, 'casetrace.vsix');
const example = join(root, 'examples', 'catalog');
const suite = join(example, 'catalog.cases.yaml');

const onPath = (name) => which.sync(name, { nothrow: true }) !== null;

/** Runs a program in this terminal, and says whether it worked. */
async function succeeds(program, args, options) {
  return !(await execa(program, args, { stdio: 'inherit', reject: false, ...options })).failed;
}

async function runExample() {
  const args = [join(root, 'dist', 'cli.mjs'), 'run', suite];
  const { exitCode } = await execa(process.execPath, args, { cwd: root, stdio: 'inherit', reject: false });
  // Exit code 1 means failed cases, which the example has on purpose.
  if (exitCode !== 1 && exitCode !== 0) process.exit(exitCode ?? 1);
  console.log('\nThe naive strategy is meant to fail some cases. Their traces show why.\n');
}

async function openInDesktop(editor) {
  console.log(`Opening the example in ${editor}. Click "Run case" above any case.`);
  // A development window leaves the user's own extensions alone, but a remote terminal cannot open one.
  if (!process.env.VSCODE_IPC_HOOK_CLI) return succeeds(editor, [`--extensionDevelopmentPath=${root}`, example, suite]);
  return (await succeeds(editor, ['--install-extension', vsix])) && succeeds(editor, [example, suite]);
}

async function openInCodeServer() {
  const profile = ['--user-data-dir', '.vscode-test/start/data', '--extensions-dir', '.vscode-test/start/extensions'];
  const options = { cwd: root, env: { PASSWORD: randomUUID(), EXTENSIONS_GALLERY: '{}' } };
  if (!(await succeeds('code-server', [...profile, '--install-extension', 'casetrace.vsix'], options))) return false;
  console.log(`\nOpen the address below, with the password ${options.env.PASSWORD}. Press Ctrl+C to stop.\n`);
  const serving = ['--auth', 'password', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  return succeeds('code-server', [...profile, ...serving, 'examples/catalog'], options);
}

function explainInstall(cause) {
  console.log(`${cause} The extension is at\n\n  ${vsix}\n`);
  console.log(`In VS Code, run "Extensions: Install from VSIX...", choose that file, and open\n\n  ${example}`);
}

await runExample();
const editor = [...DESKTOP_EDITORS, 'code-server'].find(onPath);
if (!editor) explainInstall('No editor was found on the PATH.');
else if (!(await (editor === 'code-server' ? openInCodeServer() : openInDesktop(editor)))) {
  explainInstall(`\n${editor} could not be started.`);
}
