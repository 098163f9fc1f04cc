import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';

const PATIENCE_MS = 60_000;

/** What shows that a page has been drawn. */
export const LANDMARKS = {
  panel: '.page-body',
  passRate: '.ov-big',
  results: '.ov [role=option]',
  steps: '.inspector .step-number',
  diff: '.aligned .pair',
  testsFailed: '.result-summary .codicon-testing-failed-icon',
  cases: '.test-explorer .monaco-list-row[aria-level="2"]',
};

/** Runs in every frame, and reports by the browser's own clock, so that driving the browser costs no side anything. */
function reportMoments(selectors) {
  const now = () => performance.timeOrigin + performance.now();
  if (window === top) window.report('action', performance.timeOrigin);
  for (const type of ['keydown', 'mousedown']) addEventListener(type, () => window.report('action', now()), true);
  let present = [];
  requestAnimationFrame(function look() {
    // A webview's content is in a frame that runs no script of ours.
    const view = document.getElementById('active-frame')?.contentDocument ?? document;
    const before = present;
    present = selectors.filter((selector) => view.querySelector(selector));
    for (const selector of present.filter((each) => !before.includes(each))) {
      // A task that is queued in an animation frame runs once that frame is painted.
      setTimeout(() => window.report(selector, now()));
    }
    requestAnimationFrame(look);
  });
}

/**
 * Gives a function that makes a key press, a click or a navigation, and says for each landmark how many milliseconds
 * later it was first painted.
 */
export async function watchPaints(page) {
  const moments = new EventEmitter();
  await page.exposeFunction('report', (name, at) => void moments.emit(name, at));
  await page.addInitScript(reportMoments, Object.values(LANDMARKS));
  return async (act, ...landmarks) => {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const moment = (name) => once(moments, name, { signal }).catch(() => assert.fail(`No ${name} came.`));
    const awaited = Promise.all(['action', ...landmarks].map(moment));
    const [[[acted], ...painted]] = await Promise.all([awaited, act()]);
    return painted.map(([at]) => at - acted);
  };
}
