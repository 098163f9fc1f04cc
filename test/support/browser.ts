import { chromium } from 'playwright-core';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'msedge'];

/** Tests talk to this machine alone, so the browser resolves no other name and runs no background service. */
const OFFLINE = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--no-first-run',
];

/** Headless Chromium: the program that CASETRACE_BROWSER names, or else the first one on the PATH. */
export function launchBrowser() {
  const executablePath =
    process.env.CASETRACE_BROWSER ?? NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) throw new Error('No Chromium is on the PATH. Install it, or set CASETRACE_BROWSER to its path.');
  return chromium.launch({ executablePath, args: OFFLINE });
}
