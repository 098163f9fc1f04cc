import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';
import { execa } from 'execa';
import { _electron } from 'playwright-core';
import { cleanEnvironment } from '../../support/project';
import { packagedExtension } from './profile';

async function install(profile) {
  const executablePath = await downloadAndUnzipVSCode(process.env.VSCODE_VERSION || 'stable');
  const cli = resolveCliPathFromVSCodeExecutablePath(executablePath);
  await execa(cli, [...profile.args, '--install-extension', packagedExtension()]);
  return executablePath;
}

/** Desktop VS Code, which @vscode/test-electron downloads. */
export const desktop = {
  async open(profile, { folder, trusted = true, env, viewport }, onClose) {
    const args = [folder, ...profile.args, '--no-sandbox', '--skip-welcome', '--skip-release-notes'];
    if (trusted) args.push('--disable-workspace-trust');
    const app = await _electron.launch({ executablePath: await install(profile), args, env: cleanEnvironment(env) });
    onClose(() => app.close());
    const page = await app.firstWindow();
    await page.setViewportSize(viewport);
    return page;
  },

  async runHostTests(profile, { folder, env, driver, tests }) {
    // runTests adds to this process's environment, so what must not be inherited is unset by name.
    const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
    await runTests({
      vscodeExecutablePath: await install(profile),
      extensionDevelopmentPath: driver,
      extensionTestsPath: tests,
      extensionTestsEnv: { ...unset, ...cleanEnvironment(env) },
      launchArgs: [folder, ...profile.args],
    });
  },
};
