import type { Attempt, VerdictSummary } from '../../store/records';
import type { AttemptReview, Suggestion } from './reviewed';

interface Rule {
  label: string;
  evaluators: string[];
  when?: (verdict: VerdictSummary, attempt: Attempt) => boolean;
}

/** Causes come before their effects: a wrong call explains an unsupported claim, and not the other way round. */
const RULES: Rule[] = [
  { label: 'retry_storm', evaluators: ['no_retry_storm'] },
  {
    label: 'retry_storm',
    evaluators: ['max_steps', 'max_tool_calls', 'tool_efficiency'],
    when: (_verdict, { stats }) => stats.trajectory?.retry_storm === true,
  },
  { label: 'wrong_tool', evaluators: ['allowed_tools', 'forbidden_tools'] },
  { label: 'bad_arguments', evaluators: ['valid_args'] },
  { label: 'bad_arguments', evaluators: ['called'], when: ({ reason }) => /, and step \d+ has /.test(reason) },
  // The right call with the wrong outcome may be the tool's fault as well as the agent's.
  {
    label: 'wrong_tool',
    evaluators: ['called'],
    when: ({ reason }) => !/ that (succeeded|failed|returned)/.test(reason),
  },
  { label: 'wrong_tool', evaluators: ['sequence', 'tool_efficiency'] },
  { label: 'hallucinated_claim', evaluators: ['numbers_grounded', 'groundedness'] },
  {
    label: 'hallucinated_claim',
    evaluators: ['correctness'],
    when: ({ reason }) => reason.startsWith('The answer makes a claim'),
  },
  {
    label: 'hard_constraint_violation',
    evaluators: ['correctness'],
    when: ({ reason }) => reason.startsWith('Forbidden:'),
  },
];

/** A failure that does not tell its cause, such as a missing word, gets no guess. */
function suggestFromChecks(attempt: Attempt): Suggestion | undefined {
  const failed = attempt.verdicts.filter(({ status }) => status === 'fail');
  for (const { label, evaluators, when } of RULES) {
    const cause = failed.find(
      (verdict) => evaluators.includes(verdict.evaluator) && (when?.(verdict, attempt) ?? true),
    );
    if (cause) return { label, reason: `Because "${cause.evaluator}" failed.`, by: 'checks' };
  }
  return undefined;
}

/** The label that waits to be accepted, if the attempt has none yet. */
export function suggestionFor(attempt: Attempt, review: AttemptReview | undefined): Suggestion | undefined {
  return review?.triage?.label === undefined ? (review?.suggestion ?? suggestFromChecks(attempt)) : undefined;
}
