import { MARKS } from '../../core/insight/marks';
import { notify, SHOW_LOG } from '../faults';
import { SET_UP_JUDGE } from '../judge/set-up';
import { log } from '../log';
import type { Services } from '../services';
import { caseOf, suiteOf, type Subject } from './subject';

/** Runs one case without storing it, and says what arrived from the target and the judge. */
export async function doctor({ explorer, runner }: Services, subject: Subject): Promise<void> {
  const suite = await suiteOf(subject, explorer.tree);
  const job = { kind: 'doctor' as const, file: suite.uri.fsPath, case: await caseOf(subject, suite) };
  const { diagnosis } = await runner.perform(suite.project, job, { title: `Checking ${suite.file}` });
  if (!diagnosis) return;

  const { status, findings } = diagnosis;
  const lines = findings.map((finding) => `  ${MARKS[finding.status]} ${finding.subject}: ${finding.message}`);
  log.info([`Doctor: ${diagnosis.case} in ${suite.file}`, ...lines].join('\n'));
  log.show(true);
  const trouble = findings.find((finding) => finding.status === status);
  if (status === 'pass' || !trouble) {
    const working = findings
      .filter((finding) => finding.status === 'pass')
      .map((finding) => finding.subject.toLowerCase());
    notify('info', `The set-up works. Checked with ${diagnosis.case}: ${working.join(', ')}.`);
  } else {
    const remedy = trouble.subject === 'Judge' ? SET_UP_JUDGE : SHOW_LOG;
    notify(status === 'ungraded' ? 'warning' : 'error', `${trouble.subject}: ${trouble.message}`, remedy);
  }
}
