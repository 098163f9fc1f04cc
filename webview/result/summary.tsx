import { TriageBar } from '../review/triage-bar';
import { Clamp } from '../ui/clamp';
import { Link } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Fold, Section } from '../ui/page';
import { Paged } from '../ui/paged';
import { Notice } from '../ui/states';
import type { Flag } from './data/flags';
import { useInspection } from './inspection';
import { QuestionAndAnswer } from './question-and-answer';
import { Verdicts } from './verdicts/verdicts';

function FlagLine({ flag: { title, detail, evidence } }: { flag: Flag }) {
  const { reveal } = useInspection();
  return (
    <div class="flag">
      <Icon name="flag" tone="error" />
      <p class="verbatim">
        <strong>{title}.</strong> {detail}{' '}
        <Paged items={evidence} size={6}>
          {(each, index) => [
            <Link to={() => reveal(each)}>{each.quote ?? `${index === 0 ? 'Step ' : ''}${each.step}`}</Link>,
            index < evidence.length - 1 && ', ',
          ]}
        </Paged>
      </p>
    </div>
  );
}

function Flags() {
  const { flags } = useInspection();
  if (flags.length === 0) return null;
  return (
    <Section title="Worth a look">
      <div class="cards">
        <Paged items={flags} size={4}>
          {(flag) => <FlagLine flag={flag} />}
        </Paged>
      </div>
    </Section>
  );
}

/** Why the agent broke, where no verdict has said so, and what it printed last. */
export function AgentError() {
  const { digest, setView } = useInspection();
  const { error, logEnd, verdicts } = digest;
  if (error === undefined) return null;
  const told = verdicts.map(({ reason }) => reason).join('\n');
  return (
    <div class="section">
      {!told.includes(error) && (
        <Notice tone="error">
          <strong>The agent broke.</strong>
          <Clamp lines={8}>
            <pre>{error}</pre>
          </Clamp>
        </Notice>
      )}
      {logEnd && !error.includes(logEnd) && (
        <Fold summary="The end of the agent's log" startOpen>
          <pre>{logEnd}</pre>
          <Link to={() => setView('log')}>Open the log</Link>
        </Fold>
      )}
    </div>
  );
}

function SharedWorker({ cases }: { cases: readonly string[] }) {
  if (cases.length === 0) return null;
  return (
    <p class="section facts">
      <span>
        Its worker had served {cases.join(', ')} before. If the agent keeps state, set <code>isolate: true</code> on the
        target.
      </span>
    </p>
  );
}

/** The answer to "why did this fail?". */
export function Summary() {
  const { ref, heading, digest } = useInspection();
  const hasFailed = heading.attempt?.status === 'fail';
  return (
    <>
      {heading.damage.length > 0 && <Notice tone="error">{heading.damage.join(' ')}</Notice>}
      {digest.verdicts.length > 0 && (
        <Section title="Verdicts">
          <Verdicts />
        </Section>
      )}
      <AgentError />
      {hasFailed && digest.case?.goal && (
        <Section title="Goal">
          <Clamp lines={2}>
            <p class="verbatim">{digest.case.goal}</p>
          </Clamp>
        </Section>
      )}
      <QuestionAndAnswer />
      {hasFailed && <SharedWorker cases={digest.served_before} />}
      <TriageBar of={ref} />
      <Flags />
    </>
  );
}
