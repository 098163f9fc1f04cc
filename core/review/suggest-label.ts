import * as z from 'zod';
import { recordOf } from '../evaluators/judges/record';
import type { Suggestion } from '../insight/review/reviewed';
import { formatVerdict } from '../insight/wording';
import { NO_JUDGE } from '../grade/grader';
import { askJson } from '../model/ask-json';
import type { EngineOptions } from '../run/options';
import { Session } from '../run/session';
import { ReviewStore } from '../store/review-store';
import type { Overlay } from '../suite/load';
import { UserError } from '../util/errors';
import { truncate } from '../util/format';
import { entryId, subjectOf, timeAfter, type Reviewable } from './identity';
import { failureLabelsOf, gradedBy } from './labels';
import { judgingSuite } from './suites';

/** Small enough for a local model's usual context. */
const TRACE_CHARS = 12_000;
const NONE = 'none of these';

function questionAbout({ run, attempt, body }: Reviewable, maxChars: number) {
  const labels = failureLabelsOf(run, attempt);
  const output = body.trace.output && truncate(body.trace.output, Math.floor(maxChars / 3));
  const { data, caveats } = recordOf({ ...body.trace, output }, body.case?.inputs ?? {}, true, maxChars);
  const failed = attempt.verdicts.filter(({ status }) => status === 'fail' || status === 'error').map(formatVerdict);
  const listed = Object.entries(labels).map(([name, description]) => `- ${name}: ${description}`);
  const instructions = [
    "An AI agent's work was found wanting. You are shown a record of it, and the verdicts against it.",
    `Choose the label that names the earliest cause, not its effects:\n${listed.join('\n')}\n- ${NONE}`,
    'Give "reason" in one sentence, then "label".',
    ...caveats,
  ].join('\n\n');
  const schema = z.object({ reason: z.string(), label: z.enum([NONE, ...Object.keys(labels)]) });
  return { instructions, data: { ...data, verdicts: failed.join('\n') || '(none failed)' }, schema };
}

/** Asks the judge for a failure's label, and keeps it on this machine as a suggestion. */
export async function suggestLabel(target: Reviewable, options: EngineOptions, overlay?: Overlay): Promise<Suggestion> {
  const suite = judgingSuite(options.root, gradedBy(target.run, target.attempt), overlay);
  const session = new Session([suite], options, 'grade');
  return session.closeAfter(async () => {
    const judge = session.judgeOf(suite);
    if (!judge) throw new UserError(NO_JUDGE);
    const question = questionAbout(target, suite.grading.judge?.max_trace_chars ?? TRACE_CHARS);
    const { label, reason } = (await askJson(judge, question, options.signal)).value;
    if (label === NONE) throw new UserError(`The judge found that no label fits. ${reason}`);
    const text = { label, reason: truncate(session.redactor.text(reason), 600) };
    const subject = subjectOf(target);
    const id = entryId(subject.trace, 'suggestion');
    new ReviewStore(options.root).update(() => ({
      local: [{ id, kind: 'suggestion', at: timeAfter([]), ...subject, text }],
    }));
    return { ...text, by: 'judge' };
  });
}
