import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { launchBrowser } from '../../support/browser';
import { cleanEnvironment } from '../../support/project';
import { packagedExtension } from './profile';

/** Where .ci/run installs it. */
const CACHED = join(homedir(), '.cache/casetrace/code-server/bin');

export function findCodeServer() {
  const path = [process.env.PATH, CACHED].join(delimiter);
  return process.env.CODE_SERVER || which.sync('code-server', { path, nothrow: true });
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    let printed = '';
    server.stdout.on('data', (chunk) => {
      const address = /listening on (http:\S+)\s/.exec((printed += chunk))?.[1];
      if (address) resolve(new URL(address));
    });
    server.then(({ stderr }) => reject(new Error(`code-server did not start:\n${printed}${stderr}`)));
  });
}

/** Serves the profile with the extension installed, and gives a blank page to load it in. */
async function serve(profile, { trusted = true, env = {}, viewport }, onClose) {
  const program = findCodeServer();
  const args = [...profile.args, '--config', join(profile.folder, 'config.yaml')];
  const options = {
    extendEnv: false,
    stdin: 'ignore',
    env: cleanEnvironment({
      // It needs the Node that it was installed with, and an empty gallery keeps it from going online.
      PATH: [dirname(program), process.env.PATH].join(delimiter),
      EXTENSIONS_GALLERY: '{}',
      XDG_DATA_HOME: profile.folder,
      VSCODE_IPC_HOOK_CLI: undefined,
      ...env,
    }),
  };
  await execa(program, [...args, '--install-extension', packagedExtension()], options);

  args.push('--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check');
  if (trusted) args.push('--disable-workspace-trust');
  const server = execa(program, args, { ...options, detached: true, reject: false });
  const stop = () => process.kill(-server.pid, 'SIGKILL');
  const address = await addressOf(server);
  process.once('exit', stop);
  onClose(async () => {
    process.off('exit', stop);
    stop();
    await server;
  });
  const browser = await launchBrowser();
  onClose(() => browser.close());
  return { address, page: await browser.newPage({ viewport }) };
}

function urlOf(address, path) {
  return `${address}?${path.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(path)}`;
}

export const codeServer = {
  async open(profile, options, onClose) {
    const { address, page } = await serve(profile, options, onClose);
    await page.goto(urlOf(address, options.folder));
    return page;
  },

  async runHostTests(profile, options, onClose) {
    const { address, page } = await serve(profile, options, onClose);
    const remote = (path) => `vscode-remote://${address.host}${path}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(options.driver)],
      ['extensionTestsPath', remote(options.tests)],
    ]);
    await page.addInitScript(() => {
      window.codeAutomationLog = () => {};
      window.codeAutomationExit = () => (window.hostTestsEnded = true);
    });
    await page.goto(`${urlOf(address, options.folder)}&payload=${encodeURIComponent(payload)}`);
    await page.waitForFunction(() => window.hostTestsEnded, undefined, { timeout: 0, polling: 200 });
  },
};
