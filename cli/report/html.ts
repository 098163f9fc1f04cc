import { compareRuns, type Comparison } from '../../core/insight/compare';
import { checkGates, type Gates } from '../../core/insight/gates';
import { glanceOf, overviewOf, type Overview } from '../../core/insight/overview';
import { productionPageOf } from '../../core/insight/production/page';
import { rowsOf, WHOLE_RUN } from '../../core/insight/rows';
import type { AttemptReview } from '../../core/insight/review/reviewed';
import { reviewSummaryOf } from '../../core/insight/review/summary';
import { reviewsOfRun } from '../../core/review/match';
import type { Run } from '../../core/store/records';
import { ReviewStore } from '../../core/store/review-store';
import type { Store } from '../../core/store/store';
import { bundlePath, readText } from '../../core/system/files';
import { reportDocument, type ReadyAnswer, type ReportParts } from '../../webview/protocol/report';
import { changesSince } from './since';

function reviewsOf(run: Run, store: Store): AttemptReview[] {
  return reviewsOfRun(run, new ReviewStore(store.root).read(), (attempt) => store.body(run, attempt));
}

function panelWith(store: Store, parts: Pick<ReportParts, 'title' | 'route' | 'answers' | 'runs'>): Iterable<string> {
  return reportDocument({
    ...parts,
    script: readText(bundlePath('panel.js')),
    style: readText(bundlePath('panel.css')),
    body: (run, attempt) => store.body(run, attempt),
    reviews: (run) => reviewsOf(run, store),
  });
}

/** Drift rests on a run of the suite, which the file does not hold. */
function productionAnswers(run: Run, store: Store): ReadyAnswer[] {
  if (!run.header.imported) return [];
  const value = productionPageOf(run, store.infos(), (id) => store.read(id));
  return [{ name: 'production', params: { run: run.header.id }, value }];
}

/** So does what changed since the previous run. */
function changeAnswers(run: Run, { previous }: Overview, store: Store): ReadyAnswer[] {
  if (!previous) return [];
  const params = { base: previous.id, next: run.header.id };
  return [{ name: 'changesSince', params, value: changesSince(previous, run, store) }];
}

export function runToHtml(run: Run, store: Store, gates: Gates): Iterable<string> {
  const { id } = run.header;
  const baseline = gates.baseline && compareRuns({ run: gates.baseline }, { run }).conclusion;
  // The file holds no other run to compare with.
  const overview = { ...overviewOf(run, store.infos()), related: [], gates: checkGates(run, gates), baseline };
  const firstRows = { run: id, ...WHOLE_RUN, page: 0 };
  return panelWith(store, {
    title: overview.title,
    route: { page: 'overview', run: id },
    answers: [
      { name: 'glance', params: { run: id }, value: glanceOf(run) },
      { name: 'overview', params: { run: id }, value: overview },
      { name: 'reviewSummary', params: { run: id }, value: reviewSummaryOf(run, reviewsOf(run, store)) },
      { name: 'rows', params: firstRows, value: rowsOf(run, firstRows) },
      ...changeAnswers(run, overview, store),
      ...productionAnswers(run, store),
    ],
    runs: [run],
  });
}

export function comparisonToHtml(comparison: Comparison, runs: Run[], store: Store): Iterable<string> {
  const params = {
    base: { run: comparison.base.id, config: comparison.base.config },
    next: { run: comparison.next.id, config: comparison.next.config },
  };
  return panelWith(store, {
    title: comparison.next.title,
    route: { page: 'comparison', ...params },
    answers: [{ name: 'comparison', params, value: comparison }],
    runs: comparison.base.id === comparison.next.id ? runs.slice(0, 1) : runs,
  });
}
