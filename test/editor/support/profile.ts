import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globbySync } from 'globby';
import { REPOSITORY } from '../../support/project';

const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  // The pointer rests where it last clicked, and a hover that opens there covers what is to be clicked next.
  'editor.hover.enabled': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'update.mode': 'none',
  'window.dialogStyle': 'custom',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

export function packagedExtension() {
  const vsix = join(REPOSITORY, 'casetrace.vsix');
  if (!existsSync(vsix)) throw new Error('There is no casetrace.vsix to test. Run "npm run package" first.');
  return vsix;
}

/** An editor profile that has never been used. */
export function createProfile(settings = {}) {
  // The path is plain ASCII: code-server activates no extension under one with a space or an accent.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'casetrace-')));
  const data = join(folder, 'data');
  mkdirSync(join(data, 'User'), { recursive: true });
  writeFileSync(join(data, 'User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));

  const read = (pattern) =>
    globbySync(`logs/**/${pattern}`, { cwd: data, absolute: true })
      .map((file) => readFileSync(file, 'utf8'))
      .join('\n');

  return {
    folder,
    args: ['--user-data-dir', data, '--extensions-dir', join(folder, 'extensions')],
    /** What the extension wrote to its log channel, and the errors that its host caught. */
    log: () =>
      [read('casetrace.casetrace/*.log'), ...(read('*exthost.log').match(/^.*\[error\].*(?:\n\s.*)*/gm) ?? [])].join(
        '\n',
      ),
    /** The event that activated the extension. */
    wokenBy: () => /casetrace\.casetrace, startup: \w+, activationEvent: '(.*?)'/.exec(read('*exthost.log'))?.[1],
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
}
